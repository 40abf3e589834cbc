/** The programs under test. The build copies this package for Kafka Streams, changing only the import prefix. */
@NullMarked
package dev.millrace.benchmarks.millrace;

import org.jspecify.annotations.NullMarked;
