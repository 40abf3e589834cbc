package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Task;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Hands polled records to the running tasks' queues. A partition is paused while its task does not run, and while its
 * queue has two polls. Pausing at one would stall it: the consumer then fetches for the idle partitions alone, and the
 * broker holds that request back.
 */
final class Intake {
    private final Consumer<byte[], byte[]> consumer;
    private final Map<TopicPartition, InputQueue> queues = new HashMap<>();
    private final Set<InputQueue> full = new HashSet<>();
    private final Set<InputQueue> filled = new HashSet<>();
    private final Set<InputQueue> merged = new HashSet<>();

    Intake(Consumer<byte[], byte[]> consumer) {
        this.consumer = consumer;
    }

    /** Keeps new partitions still until their task starts. The seek stops the consumer from looking for a position. */
    void hold(Collection<TopicPartition> partitions) {
        consumer.pause(partitions);
        partitions.forEach(partition -> consumer.seek(partition, 0));
    }

    void open(Task task, Map<TopicPartition, Start> starts) {
        starts.forEach((partition, start) -> consumer.seek(partition, start.offset()));
        consumer.resume(starts.keySet());
        task.inputs().forEach(queue -> queues.put(queue.partition(), queue));
        if (task.inputs().size() > 1) {
            merged.addAll(task.inputs());
        }
    }

    void close(Task task) {
        Set<TopicPartition> partitions = new HashSet<>();
        for (InputQueue queue : task.inputs()) {
            partitions.add(queue.partition());
            queues.remove(queue.partition());
            full.remove(queue);
            filled.remove(queue);
            merged.remove(queue);
        }
        partitions.retainAll(consumer.assignment());
        hold(partitions);
    }

    /** Says whether any position moved, which a marker can do with no record. */
    boolean distribute(ConsumerRecords<byte[], byte[]> polled) {
        Map<TopicPartition, OffsetAndMetadata> next = nextOffsets(polled, consumer);
        next.forEach((partition, offset) -> {
            InputQueue queue = queues.get(partition);
            if (queue != null) {
                queue.add(polled.records(partition), offset);
                filled.add(queue);
            }
        });
        for (InputQueue queue : merged) {
            queue.brokerLag(brokerLag(queue));
        }
        return !next.isEmpty();
    }

    /** Pauses the partitions that the last turn left full, and resumes those that it made room for. */
    void regulate() {
        for (InputQueue queue : filled) {
            if (queue.isFull() && full.add(queue)) {
                consumer.pause(List.of(queue.partition()));
            }
        }
        filled.clear();
        full.removeIf(queue -> {
            if (!queue.isFull()) {
                consumer.resume(List.of(queue.partition()));
            }
            return !queue.isFull();
        });
    }

    boolean hasBacklog() {
        return queues.values().stream().anyMatch(queue -> brokerLag(queue) > 0);
    }

    /** How far the broker's end lies beyond what was polled, as of the last fetch. */
    long brokerLag(InputQueue queue) {
        return consumer.currentLag(queue.partition()).orElse(InputQueue.UNKNOWN_LAG);
    }

    static Map<TopicPartition, OffsetAndMetadata> nextOffsets(ConsumerRecords<?, ?> polled, Consumer<?, ?> from) {
        if (polled.nextOffsets().keySet().containsAll(polled.partitions())) {
            return polled.nextOffsets();
        }
        // An interceptor has rebuilt the records without their next offsets.
        return polled.partitions().stream()
                .collect(Collectors.toMap(
                        partition -> partition, partition -> new OffsetAndMetadata(from.position(partition))));
    }
}
