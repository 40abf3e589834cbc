/** Reads local stores for {@code StreamsStores}. No message holds a key or a value. */
@NullMarked
package dev.millrace.spring.query;

import org.jspecify.annotations.NullMarked;
