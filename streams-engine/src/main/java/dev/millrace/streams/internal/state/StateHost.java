package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.processor.TaskId;
import java.nio.file.Path;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** What a task's stores need from their task. */
public interface StateHost {
    TaskId taskId();

    StreamsConfig config();

    StreamsMetrics metrics();

    /** The task's own directory, which need not exist yet. */
    Path directory();

    InFlight inFlight();

    /** The wall clock, as of the last few records. */
    long nowMs();

    void dropped(DropReason reason);

    /** Whether cached tables emit each write at once, so that a failure below them is met by whatever caused it. */
    default boolean emitsAtOnce() {
        return false;
    }

    /** Follows a store's turn to emit, so that all that comes of it is done before the next store's. */
    default void emitted() {}

    /** A number that is committed with the task's input offsets, and is as it was last committed when the task starts. */
    Mark mark(String name);

    /** Returns once everything sent so far is acknowledged. */
    void awaitSends();

    /** Sends a changelog record. The arrays and headers are copied before it returns. */
    void log(TopicPartition changelog, byte[] key, byte @Nullable [] value, long timestamp, Headers headers);
}
