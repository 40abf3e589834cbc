/**
 * The DSL's calls, recorded as nodes and stores. Every generated name is settled here, in the order of the calls, as
 * Kafka Streams settles it: running applications have topics with those names.
 */
@NullMarked
package dev.millrace.streams.internal.dsl;

import org.jspecify.annotations.NullMarked;
