package dev.millrace.streams.status;

import dev.millrace.streams.processor.TaskId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One task.
 *
 * @param processed the records that it has taken since it opened
 * @param latency from the timestamp of the first record in its last commit until that commit was confirmed
 * @param dropped how many records it left out, by reason
 */
public record TaskStatus(
        TaskId id,
        State state,
        String thread,
        long processed,
        @Nullable Instant streamTime,
        @Nullable Duration latency,
        Map<String, Long> dropped,
        @Nullable Restore restore,
        @Nullable Failure failure,
        List<Partition> partitions) {
    /** How far the task has come. */
    public enum State {
        STARTING,
        RESTORING,
        RUNNING,
        FAILED
    }

    /** A restore's progress, in changelog offsets. */
    public record Restore(long restored, long total) {}

    /** The type of the exception, the line that declared the failing step, and the record's place if there was one. */
    public record Failure(
            String exception,
            String source,
            @Nullable String topic,
            @Nullable Integer partition,
            @Nullable Long offset) {}

    /** One input. What is unknown is null. */
    public record Partition(
            String topic,
            int partition,
            @Nullable Long committed,
            @Nullable Long lag) {}
}
