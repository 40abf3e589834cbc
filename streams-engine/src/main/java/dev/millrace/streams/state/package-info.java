/** The stores that processors and queries use, and the factories that describe them. Start at {@code Stores}. */
@NullMarked
package dev.millrace.streams.state;

import org.jspecify.annotations.NullMarked;
