package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.TaskMetadata;
import dev.millrace.streams.internal.cluster.Layout;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.processor.TaskId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A task that a worker does not run, but keeps ready to. */
final class Standby {
    final TaskId id;
    final Subtopology subtopology;

    /** Null until its directory is free. */
    @Nullable
    Task task;

    /** Empty until the brokers have said what the changelogs hold. */
    List<Replay> replays = List.of();

    /** Whether queries can reach its stores, which they can once it has first caught up. */
    boolean offered;

    /** A standby as its worker last published it. The offsets are those of its changelogs. */
    record Snapshot(
            TaskId taskId,
            Set<TopicPartition> topicPartitions,
            boolean warmUp,
            Map<TopicPartition, Long> committedOffsets,
            Map<TopicPartition, Long> endOffsets,
            @Nullable Long lag)
            implements TaskMetadata {
        @Override
        public Optional<Long> timeCurrentIdlingStarted() {
            return Optional.empty();
        }
    }

    Standby(TaskId id, Subtopology subtopology) {
        this.id = id;
        this.subtopology = subtopology;
    }

    boolean isWithin(long acceptableLag) {
        // The leader's version of the sub-topology may have stores that ours lacks.
        return replays.isEmpty()
                ? task != null && task.state().changelogs().isEmpty()
                : !isBroken() && lag() <= acceptableLag;
    }

    boolean isBroken() {
        return replays.stream().anyMatch(Replay::isBroken);
    }

    Snapshot snapshot(Layout layout, boolean warmUp) {
        return new Snapshot(
                id,
                Set.copyOf(layout.inputsOf(id)),
                warmUp,
                replays.stream().collect(Collectors.toUnmodifiableMap(Replay::partition, Replay::position)),
                replays.stream().collect(Collectors.toUnmodifiableMap(Replay::partition, Replay::end)),
                replays.isEmpty() ? null : lag());
    }

    private long lag() {
        return replays.stream().mapToLong(Replay::lag).sum();
    }
}
