/** Finds the topologies, and ties them to the context's life. It only wires. */
@NullMarked
package dev.millrace.spring.autoconfigure;

import org.jspecify.annotations.NullMarked;
