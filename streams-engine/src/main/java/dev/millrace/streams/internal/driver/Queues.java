package dev.millrace.streams.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Output;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Task;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The test driver's topics. */
final class Queues implements Output {
    private final int partitions;
    private final Set<String> restoredFrom;
    private final Function<String, @Nullable IntFunction<Task>> readers;
    private final Map<String, Topic> topics = new HashMap<>();

    /** The partitions that have unread records. As a heap, it breaks ties as Kafka Streams' driver does. */
    private final PriorityQueue<Queue<ConsumerRecord<byte[], byte[]>>> unread = new PriorityQueue<>(
            Comparator.comparingLong(records -> records.element().timestamp()));

    Queues(int partitions, Set<String> restoredFrom, Function<String, @Nullable IntFunction<Task>> readers) {
        if (partitions < 1) {
            throw new IllegalArgumentException("A topic needs at least 1 partition, but was given " + partitions + ".");
        }
        this.partitions = partitions;
        this.restoredFrom = restoredFrom;
        this.readers = readers;
    }

    @Override
    public Topic topic(String name) {
        return topics.computeIfAbsent(name, Topic::new);
    }

    @Override
    public Destination changelog(TopicPartition partition) {
        return topic(partition.topic());
    }

    @Override
    public void flush() {
        // A queue has a record as soon as it is sent.
    }

    @Override
    public boolean hasFailed() {
        return false;
    }

    Set<String> writtenTopics() {
        return topics.values().stream()
                .filter(topic -> topic.isWritten)
                .map(topic -> topic.name)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Hands the oldest unread record to the task that reads it, and gives that task; null if all have been read. */
    @Nullable
    Task feedOldest() {
        Queue<ConsumerRecord<byte[], byte[]>> records = unread.poll();
        if (records == null) {
            return null;
        }
        ConsumerRecord<byte[], byte[]> record = records.remove();
        if (!records.isEmpty()) {
            unread.add(records);
        }
        Task task = requireNonNull(topic(record.topic()).reader).apply(record.partition());
        inputOf(task, new TopicPartition(record.topic(), record.partition()))
                .add(List.of(record), new OffsetAndMetadata(record.offset() + 1));
        return task;
    }

    private static InputQueue inputOf(Task task, TopicPartition partition) {
        for (InputQueue input : task.inputs()) {
            if (input.partition().equals(partition)) {
                return input;
            }
        }
        InputQueue input = task.addInput(partition, new Start(new OffsetAndMetadata(0), false));
        input.brokerLag(0);
        return input;
    }

    final class Topic implements Output.Destination {
        /** What the topology has written, and the test has not read. */
        final Queue<ConsumerRecord<byte[], byte[]>> written = new ArrayDeque<>();

        private final String name;
        private final @Nullable IntFunction<Task> reader;
        private final List<ConsumerRecord<byte[], byte[]>> history = new ArrayList<>();
        private final Map<Integer, Queue<ConsumerRecord<byte[], byte[]>>> waiting = new HashMap<>();
        private final long[] ends = new long[partitions];
        private final boolean keepsHistory;
        private boolean isWritten;

        private Topic(String name) {
            this.name = name;
            this.keepsHistory = restoredFrom.contains(name);
            this.reader = readers.apply(name);
        }

        @Override
        public int partitionCount() {
            return partitions;
        }

        @Override
        public void send(
                @Nullable Integer partition,
                byte @Nullable [] key,
                byte @Nullable [] value,
                long timestamp,
                Headers headers,
                Output.@Nullable Refusal refusal) {
            isWritten = true;
            ConsumerRecord<byte[], byte[]> record = append(partition, key, value, timestamp, headers);
            written.add(record);
            if (reader != null) {
                // A deserializer may change what it is given.
                enqueue(copyOf(record.partition(), record.offset(), key, value, timestamp, headers));
            }
        }

        boolean isRead() {
            return reader != null;
        }

        /** Adds a record of the test's. */
        void pipe(byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
            enqueue(append(null, key, value, timestamp, headers));
        }

        private ConsumerRecord<byte[], byte[]> append(
                @Nullable Integer chosen,
                byte @Nullable [] key,
                byte @Nullable [] value,
                long timestamp,
                Headers headers) {
            int partition = chosen != null
                    ? chosen
                    : key == null || partitions == 1 ? 0 : Utils.toPositive(Utils.murmur2(key)) % partitions;
            if (partition < 0 || partition >= partitions) {
                throw new StreamsException("The topic \"%s\" has %d partitions, so there is no partition %d."
                        .formatted(name, partitions, partition));
            }
            ConsumerRecord<byte[], byte[]> record =
                    copyOf(partition, ends[partition]++, key, value, timestamp, headers);
            if (keepsHistory) {
                history.add(record);
            }
            return record;
        }

        private void enqueue(ConsumerRecord<byte[], byte[]> record) {
            Queue<ConsumerRecord<byte[], byte[]>> records =
                    waiting.computeIfAbsent(record.partition(), absent -> new ArrayDeque<>());
            records.add(record);
            if (records.size() == 1) {
                unread.add(records);
            }
        }

        private ConsumerRecord<byte[], byte[]> copyOf(
                int partition,
                long offset,
                byte @Nullable [] key,
                byte @Nullable [] value,
                long timestamp,
                Headers headers) {
            return new ConsumerRecord<>(
                    name,
                    partition,
                    offset,
                    timestamp,
                    TimestampType.CREATE_TIME,
                    key == null ? -1 : key.length,
                    value == null ? -1 : value.length,
                    key == null ? null : key.clone(),
                    value == null ? null : value.clone(),
                    new RecordHeaders(headers),
                    Optional.empty());
        }

        /** All of a partition, if a store is restored from this topic. */
        List<ConsumerRecord<byte[], byte[]>> history(int partition) {
            return history.stream()
                    .filter(record -> record.partition() == partition)
                    .toList();
        }
    }
}
