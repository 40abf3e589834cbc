package dev.millrace.streams.internal.driver;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.InputQueue;
import dev.millrace.streams.internal.task.Output;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.internal.task.UserSensors;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** The test driver's engine. It commits after each record, and feeds what the topology wrote for itself back in. */
public final class Driver implements AutoCloseable {
    private final Subtopology whole;
    private final Path directory;
    private final Metrics registry;
    private final StreamsMetrics metrics;
    private final WorkerState state;
    private final Task task;
    private final Map<String, Topic> topics = new HashMap<>();
    private final Plan plan;
    private long nowMs;
    private boolean closed;

    public Driver(Plan plan, StreamsConfig config, long nowMs) {
        this.plan = plan;
        this.whole = plan.merged();
        this.nowMs = nowMs;
        this.directory = Path.of(config.getString(StreamsConfig.STATE_DIR_CONFIG), "test-driver-" + UUID.randomUUID());
        this.registry = new Metrics();
        this.metrics = new UserSensors(registry);
        this.state = new WorkerState(config);
        this.task = new Task(
                new TaskId(0, 0), whole, directory, new Surroundings(config, metrics, state, new Queues()), nowMs);
        try {
            task.state()
                    .changelogs()
                    .forEach(changelog ->
                            changelog.resumeFrom(new Changelog.Bounds(Uuid.ZERO_UUID, 0, 0, Long.MAX_VALUE)));
            task.start(Map.of());
        } catch (RuntimeException e) {
            release();
            throw e;
        }
    }

    public void pipe(String name, byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
        Topic topic = topic(name);
        if (!topic.isRead) {
            throw new IllegalArgumentException("The topology does not read the topic \"%s\". It reads %s."
                    .formatted(
                            name,
                            whole.sources().stream()
                                    .map(source -> source.pattern() == null ? source.topics() : source.pattern())
                                    .toList()));
        }
        topic.feed(topic.append(key, value, timestamp, headers));
        settle();
    }

    public void advanceWallClock(long millis) {
        nowMs += millis;
        task.setTime(nowMs);
        task.punctuate();
        commit();
        settle();
    }

    public Queue<ConsumerRecord<byte[], byte[]>> written(String topic) {
        return topic(topic).written;
    }

    public Set<String> writtenTopics() {
        return topics.values().stream()
                .filter(topic -> topic.isWritten)
                .map(topic -> topic.name)
                .collect(Collectors.toUnmodifiableSet());
    }

    public Map<String, StateStore> stores() {
        return task.state().stores();
    }

    public StreamsMetrics metrics() {
        return metrics;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try {
                task.finish();
            } finally {
                release();
            }
        }
    }

    private void settle() {
        while (task.process(1) > 0 || task.hasChanged()) {
            commit();
        }
    }

    private void commit() {
        task.emit();
        task.state().log();
        task.committed(Map.of());
        state.relieve();
    }

    private void release() {
        try (registry;
                state) {
            task.abandon();
            Utils.delete(directory.toFile());
        } catch (IOException e) {
            throw new ProcessorStateException("Cannot delete the test driver's state in " + directory, e);
        }
    }

    private Topic topic(String name) {
        return topics.computeIfAbsent(name, Topic::new);
    }

    private final class Queues implements Output {
        @Override
        public Destination topic(String name) {
            return Driver.this.topic(name);
        }

        @Override
        public void flush() {
            // A queue has a record as soon as it is sent.
        }

        @Override
        public boolean hasFailed() {
            return false;
        }

        @Override
        public Destination changelog(TopicPartition partition) {
            return topic(partition.topic());
        }
    }

    private final class Topic implements Output.Destination {
        final String name;
        final boolean isRead;
        final Queue<ConsumerRecord<byte[], byte[]>> written = new ArrayDeque<>();
        boolean isWritten;
        private long end;
        private @Nullable InputQueue input;

        Topic(String name) {
            this.name = name;
            this.isRead = plan.readerOf(name) != null;
        }

        @Override
        public int partitionCount() {
            return 1;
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
            ConsumerRecord<byte[], byte[]> record = append(key, value, timestamp, headers);
            written.add(record);
            if (isRead) {
                feed(record);
            }
        }

        ConsumerRecord<byte[], byte[]> append(
                byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
            return recordAt(
                    end++, key == null ? null : key.clone(), value == null ? null : value.clone(), timestamp, headers);
        }

        void feed(ConsumerRecord<byte[], byte[]> record) {
            if (input == null) {
                input = task.addInput(new TopicPartition(name, 0), new Start(new OffsetAndMetadata(0), false));
                input.brokerLag(0);
            }
            // A deserializer may change the headers, which a test can also read as output.
            input.add(
                    List.of(recordAt(
                            record.offset(), record.key(), record.value(), record.timestamp(), record.headers())),
                    new OffsetAndMetadata(end));
        }

        private ConsumerRecord<byte[], byte[]> recordAt(
                long offset, byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
            return new ConsumerRecord<>(
                    name,
                    0,
                    offset,
                    timestamp,
                    TimestampType.CREATE_TIME,
                    key == null ? -1 : key.length,
                    value == null ? -1 : value.length,
                    key,
                    value,
                    new RecordHeaders(headers),
                    Optional.empty());
        }
    }
}
