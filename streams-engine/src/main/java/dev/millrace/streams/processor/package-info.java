/** The contracts around processors: stores, punctuation, timestamps and partitioning. */
@NullMarked
package dev.millrace.streams.processor;

import org.jspecify.annotations.NullMarked;
