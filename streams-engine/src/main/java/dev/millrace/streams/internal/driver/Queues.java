package dev.millrace.streams.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Copies;
import dev.millrace.streams.internal.core.Partitioning;
import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Output;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Task;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The test driver's topics. */
final class Queues implements Output {
    private final int partitions;
    private final Set<String> restoredFrom;
    private final Function<String, @Nullable IntFunction<Task>> readers;
    private final Map<String, Topic> topics = new HashMap<>();

    /** The partitions that have unread records. As a heap, it breaks ties as Kafka Streams' driver does. */
    private final PriorityQueue<Lane> unread =
            new PriorityQueue<>(Comparator.comparingLong(lane -> lane.waiting.element().timestamp));

    private final boolean isTransactional;
    private final Queue<Sent> uncommitted = new ArrayDeque<>();

    private record Sent(Topic topic, Message message) {}

    /** A record that has left its partition's queue. */
    record Delivery(Lane lane, Message message) {
        Task task() {
            return lane.reader.apply(message.partition);
        }

        boolean isAtOrAfter(Map<TopicPartition, Start> starts) {
            Start start = starts.get(lane.partition);
            return start == null || message.offset >= start.offset().offset();
        }

        boolean isTaken() {
            return lane.inputOf(task()).isEmpty();
        }

        /** Takes the record back from its task, if that has not got past it. */
        void drop() {
            if (!isTaken()) {
                Task task = task();
                Start start = requireNonNull(task.lastCommit().get(lane.partition));
                task.inputs().remove(lane.inputOf(task));
                task.addInput(lane.partition, start).brokerLag(0);
            }
        }

        /** Hands the record to the task that reads it now. */
        void feed() {
            lane.inputOf(task())
                    .add(List.of(message.asRead(lane.partition.topic())), new OffsetAndMetadata(message.offset + 1));
        }
    }

    /** If they are transactional, what is sent shows only at the next {@link #commit}. */
    Queues(
            int partitions,
            boolean isTransactional,
            Set<String> restoredFrom,
            Function<String, @Nullable IntFunction<Task>> readers) {
        if (partitions < 1) {
            throw new IllegalArgumentException("A topic needs at least 1 partition, but was given " + partitions + ".");
        }
        this.partitions = partitions;
        this.isTransactional = isTransactional;
        this.restoredFrom = restoredFrom;
        this.readers = readers;
    }

    @Override
    public Topic topic(String name) {
        Topic topic = topics.get(name);
        return topic != null ? topic : topics.computeIfAbsent(name, Topic::new);
    }

    @Override
    public Destination changelog(TopicPartition partition) {
        return topic(partition.topic());
    }

    @Override
    public void flush() {
        // A queue needs no acknowledgement.
    }

    @Override
    public boolean hasFailed() {
        return false;
    }

    void commit() {
        for (Sent sent = uncommitted.poll(); sent != null; sent = uncommitted.poll()) {
            sent.topic.write(sent.message);
        }
    }

    void abort() {
        uncommitted.clear();
    }

    Set<String> writtenTopics() {
        return topics.values().stream()
                .filter(topic -> topic.isWritten)
                .map(topic -> topic.name)
                .collect(Collectors.toUnmodifiableSet());
    }

    /** Takes the oldest unread record; null if all have been read. */
    @Nullable
    Delivery takeOldest() {
        Lane lane = unread.poll();
        if (lane == null) {
            return null;
        }
        Message message = lane.waiting.remove();
        if (!lane.waiting.isEmpty()) {
            unread.add(lane);
        }
        return new Delivery(lane, message);
    }

    /** A partition that the topology reads. */
    static final class Lane {
        private final TopicPartition partition;
        private final IntFunction<Task> reader;
        private final Queue<Message> waiting = new ArrayDeque<>();

        private Lane(TopicPartition partition, IntFunction<Task> reader) {
            this.partition = partition;
            this.reader = reader;
        }

        @SuppressWarnings("ReferenceEquality") // The task was given this very object.
        private InputQueue inputOf(Task task) {
            List<InputQueue> inputs = task.inputs();
            for (int i = 0; i < inputs.size(); i++) {
                if (inputs.get(i).partition() == partition) {
                    return inputs.get(i);
                }
            }
            InputQueue input = task.addInput(partition, new Start(new OffsetAndMetadata(0), false));
            input.brokerLag(0);
            return input;
        }
    }

    final class Topic implements Output.Destination {
        /** What the topology has written, and the test has not read. */
        final Log.Reader written;

        private final Log output = new Log();

        private final String name;
        private final List<Lane> lanes;
        /** Holds the test's records too. Null unless a store is restored from this topic. */
        private final @Nullable Log history;

        private final Log.@Nullable Reader beginning;
        private final long[] ends = new long[partitions];

        private boolean isWritten;

        private Topic(String name) {
            this.name = name;
            this.written = output.reader();
            IntFunction<Task> reader = readers.apply(name);
            this.lanes = reader == null
                    ? List.of()
                    : IntStream.range(0, partitions)
                            .mapToObj(partition -> new Lane(new TopicPartition(name, partition), reader))
                            .toList();
            this.history = !restoredFrom.contains(name) ? null : isRead() ? new Log() : output;
            this.beginning = history == null ? null : history.reader();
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
            if (partition != null && (partition < 0 || partition >= partitions)) {
                throw new StreamsException("The topic \"%s\" has %d partitions, so there is no partition %d."
                        .formatted(name, partitions, partition));
            }
            Message message = new Message(
                    partition != null ? partition : partitionOf(key),
                    Copies.of(key),
                    Copies.of(value),
                    timestamp,
                    headers.toArray());
            if (isTransactional) {
                uncommitted.add(new Sent(this, message));
            } else {
                write(message);
            }
        }

        boolean isRead() {
            return !lanes.isEmpty();
        }

        /** Adds a record of the test's. */
        void pipe(byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
            append(new Message(partitionOf(key), Copies.of(key), Copies.of(value), timestamp, headers.toArray()));
        }

        /** A partition's records between two offsets, if a store is restored from this topic. */
        List<ConsumerRecord<byte[], byte[]>> history(int partition, long from, long to) {
            Log.Reader reader = requireNonNull(beginning).copy();
            return Stream.generate(reader::next)
                    .limit(reader.left())
                    .filter(message -> message.partition == partition && message.offset >= from && message.offset < to)
                    .map(message -> message.asRead(name))
                    .toList();
        }

        long end(int partition) {
            return ends[partition];
        }

        private int partitionOf(byte @Nullable [] key) {
            return key == null || partitions == 1 ? 0 : Partitioning.of(key, partitions);
        }

        private void write(Message message) {
            isWritten = true;
            append(message);
            output.add(message);
        }

        private void append(Message message) {
            message.offset = ends[message.partition]++;
            if (isRead()) {
                if (history != null) {
                    history.add(message);
                }
                Lane lane = lanes.get(message.partition);
                lane.waiting.add(message);
                if (lane.waiting.size() == 1) {
                    unread.add(lane);
                }
            }
        }
    }
}
