/** The exceptions that the engine throws, and the handler of those that end a thread. */
@NullMarked
package dev.millrace.streams.errors;

import org.jspecify.annotations.NullMarked;
