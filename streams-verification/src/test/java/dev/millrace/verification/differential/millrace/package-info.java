/**
 * The programs under test. The build copies this package for Kafka Streams, changing only the import prefix. To add a
 * case, add a line to {@code Stateless}, {@code Stateful}, {@code Shapes}, {@code Processors} or {@code Mistakes}.
 */
package dev.millrace.verification.differential.millrace;
