/** The bare loop: a consumer, a hash map and a producer, and no engine. It shows about what Kafka's clients allow. */
@NullMarked
package dev.millrace.benchmarks.bare;

import org.jspecify.annotations.NullMarked;
