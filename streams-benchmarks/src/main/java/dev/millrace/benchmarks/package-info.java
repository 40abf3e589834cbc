/** The harness: it starts the broker and the engines, loads the input, checks the results and reports. It runs no engine itself. */
@NullMarked
package dev.millrace.benchmarks;

import org.jspecify.annotations.NullMarked;
