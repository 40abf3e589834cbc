/** Typed queries of local stores, which {@code KafkaStreams.query} runs, and their results. */
@NullMarked
package dev.millrace.streams.query;

import org.jspecify.annotations.NullMarked;
