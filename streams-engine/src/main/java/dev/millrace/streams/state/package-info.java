/** Stores: their interfaces, the factories that describe them, and the views that queries use. */
@NullMarked
package dev.millrace.streams.state;

import org.jspecify.annotations.NullMarked;
