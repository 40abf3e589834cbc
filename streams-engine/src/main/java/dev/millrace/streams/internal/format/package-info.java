/** The bytes that operators put on internal topics. They are Kafka Streams', so that either engine can take over. */
@NullMarked
package dev.millrace.streams.internal.format;

import org.jspecify.annotations.NullMarked;
