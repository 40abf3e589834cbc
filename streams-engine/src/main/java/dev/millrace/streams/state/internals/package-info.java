/** The one internal type of Kafka Streams that a public signature shows, under the name that it has there. */
@NullMarked
package dev.millrace.streams.state.internals;

import org.jspecify.annotations.NullMarked;
