package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.TaskMetadata;
import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** One task as its worker last published it. A partition is absent from a map where its offset is unknown. */
record TaskSnapshot(
        TaskId taskId,
        TaskStatus.State state,
        Set<TopicPartition> topicPartitions,
        Map<TopicPartition, Long> committedOffsets,
        Map<TopicPartition, Long> nextOffsets,
        Map<TopicPartition, Long> endOffsets,
        Map<TopicPartition, Long> restored,
        Optional<Long> timeCurrentIdlingStarted,
        long processed,
        long streamTime,
        long latencyMs,
        Supplier<@Nullable String> stepInHand,
        Map<String, Long> dropped,
        TaskStatus.@Nullable Restore restore,
        TaskStatus.@Nullable Failure failure)
        implements TaskMetadata {

    static TaskSnapshot of(Assigned assigned, Intake intake) {
        Map<TopicPartition, Long> committed = new HashMap<>();
        Map<TopicPartition, Long> next = new HashMap<>();
        Map<TopicPartition, Long> end = new HashMap<>();
        Map<TopicPartition, Long> restored = new HashMap<>();
        TaskStatus.State state = TaskStatus.State.STARTING;
        TaskStatus.Restore restore = null;
        if (assigned.phase instanceof Assigned.Restoring restoring) {
            state = TaskStatus.State.RESTORING;
            restoring.replays().forEach(replay -> restored.put(replay.partition(), replay.position()));
            restore = Replay.progressOf(restoring.replays());
            restoring.starts().forEach((partition, start) -> {
                next.put(partition, start.offset().offset());
                committed.put(partition, start.committed() ? start.offset().offset() : -1);
            });
        } else if (assigned.phase instanceof Assigned.Running running) {
            state = TaskStatus.State.RUNNING;
            for (InputQueue queue : running.task().inputs()) {
                committed.put(queue.partition(), queue.committedOffset());
                next.put(queue.partition(), queue.nextOffset());
                long lag = intake.brokerLag(queue);
                if (lag >= 0) {
                    end.put(queue.partition(), queue.polledOffset() + lag);
                }
            }
        }
        Task task = assigned.phase.task();
        TaskStatus.Failure failure = task == null ? null : task.failure();
        if (failure == null && assigned.hold != null) {
            failure = assigned.hold.status();
        }
        return new TaskSnapshot(
                assigned.id,
                failure == null ? state : TaskStatus.State.FAILED,
                Set.copyOf(assigned.partitions),
                Map.copyOf(committed),
                Map.copyOf(next),
                Map.copyOf(end),
                Map.copyOf(restored),
                task == null ? Optional.empty() : task.idleSince(),
                assigned.tally.processed(),
                task == null ? -1 : task.streamTime(),
                task == null ? -1 : task.latencyMs(),
                task == null ? () -> null : task::stepInHand,
                assigned.tally.dropped(),
                restore,
                failure);
    }

    /**
     * Gives the public form.
     *
     * @param brokerEnds what the supervisor last heard, which stays fresh while the worker is blocked or restoring
     */
    TaskStatus toStatus(String thread, Map<TopicPartition, Long> brokerEnds) {
        List<TaskStatus.Partition> partitions = topicPartitions.stream()
                .sorted(Comparator.comparing(TopicPartition::topic))
                .map(partition -> {
                    long committed = committedOffsets.getOrDefault(partition, -1L);
                    long next = nextOffsets.getOrDefault(partition, -1L);
                    long end =
                            Math.max(endOffsets.getOrDefault(partition, -1L), brokerEnds.getOrDefault(partition, -1L));
                    return new TaskStatus.Partition(
                            partition.topic(),
                            partition.partition(),
                            committed < 0 ? null : committed,
                            next < 0 || end < 0 ? null : Math.max(0, end - next));
                })
                .toList();
        Instant time = streamTime < 0 ? null : Instant.ofEpochMilli(streamTime);
        return new TaskStatus(
                taskId,
                state,
                thread,
                processed,
                time,
                latencyMs < 0 ? null : Duration.ofMillis(latencyMs),
                dropped,
                restore,
                failure,
                partitions);
    }
}
