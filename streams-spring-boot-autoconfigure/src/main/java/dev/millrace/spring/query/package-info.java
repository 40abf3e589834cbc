/** Reads stores for {@code StreamsStores}, here and on other instances. No message holds a key or a value. */
@NullMarked
package dev.millrace.spring.query;

import org.jspecify.annotations.NullMarked;
