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

    /** How many stages of concurrent calls follow the store's. If any do, it is written before earlier results are. */
    default int stagesBelow(String store) {
        return 0;
    }

    /** Sends the results of all that the step in hand has passed on to concurrent calls. */
    default void finishCalls() {}

    /** A number that is committed with the task's input offsets, and is as it was last committed when the task starts. */
    Mark mark(String name);

    /** Returns once everything sent so far is acknowledged. */
    void awaitSends();

    /** Sends a changelog record. Nobody may change the key or the value afterwards. */
    void log(TopicPartition changelog, byte[] key, byte @Nullable [] value, long timestamp, Headers headers);
}
