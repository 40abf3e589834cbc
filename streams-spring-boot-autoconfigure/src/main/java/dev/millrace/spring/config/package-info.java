/** Turns {@code spring.kafka.*} and {@code streams.*} into each topology's settings and serdes. Not public API. */
@NullMarked
package dev.millrace.spring.config;

import org.jspecify.annotations.NullMarked;
