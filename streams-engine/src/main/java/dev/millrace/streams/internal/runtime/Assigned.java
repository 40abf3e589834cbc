package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.task.Hold;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Tally;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.processor.TaskId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** A task that the group has given to a worker, and how far it is on the way to running. */
final class Assigned {
    final TaskId id;
    final Subtopology subtopology;
    final Set<TopicPartition> partitions;
    final Tally tally;

    /** Null if a failure stops the thread. */
    final @Nullable Hold hold;

    /** Whether its processors started at the last attempt. */
    boolean started;

    Phase phase = new Waiting();

    Assigned(TaskId id, Subtopology subtopology, Set<TopicPartition> partitions, @Nullable Hold hold) {
        this.hold = hold;
        this.id = id;
        this.tally = new Tally(id);
        this.subtopology = subtopology;
        this.partitions = partitions;
    }

    /** The phases come in this order, and any of them can fall back to the first. */
    sealed interface Phase {
        default @Nullable Task task() {
            return null;
        }

        /** Whether the stores of its task have been read from their checkpoints, and so know their positions. */
        default boolean hasResumed() {
            return true;
        }
    }

    /** For its topics, its committed offsets or its directory. */
    record Waiting() implements Phase {}

    /**
     * The stores are open, and the brokers are asked where the changelogs end.
     *
     * @param followed how far it came as a standby; empty if it was none
     */
    record Measuring(
            Task task,
            Map<TopicPartition, Start> starts,
            List<Replay> followed,
            CompletableFuture<Map<TopicPartition, Changelog.Bounds>> bounds)
            implements Phase {
        @Override
        public boolean hasResumed() {
            return !followed.isEmpty();
        }
    }

    record Restoring(Task task, Map<TopicPartition, Start> starts, List<Replay> replays) implements Phase {}

    record Running(Task task) implements Phase {}
}
