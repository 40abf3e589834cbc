/** Millrace inside a Spring Boot service, to measure what the starter costs. */
@NullMarked
package dev.millrace.benchmarks.starter;

import org.jspecify.annotations.NullMarked;
