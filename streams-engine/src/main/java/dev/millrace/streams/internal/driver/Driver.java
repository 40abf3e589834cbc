package dev.millrace.streams.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.Start;
import dev.millrace.streams.internal.task.Surroundings;
import dev.millrace.streams.internal.task.Task;
import dev.millrace.streams.internal.task.UserSensors;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The test driver's engine: for each partition, one task of all sub-topologies. It commits after each record, and feeds
 * what the topology wrote for itself back in.
 */
public final class Driver implements AutoCloseable {
    private final Plan plan;
    private final StreamsConfig config;
    private final Path directory;
    private final Metrics registry = new Metrics();
    private final StreamsMetrics metrics = new UserSensors(registry);
    private final WorkerState state;
    private final Queues queues;
    private final List<Task> tasks = new ArrayList<>();
    private final Map<Integer, Task> globalTasks = new HashMap<>();
    private final Map<String, StateStore> globalStores = new LinkedHashMap<>();
    private long nowMs;
    private boolean closed;

    public Driver(Plan plan, StreamsConfig config, long nowMs, int partitions) {
        this.plan = plan;
        this.config = config;
        this.nowMs = nowMs;
        this.directory = Path.of(config.getString(StreamsConfig.STATE_DIR_CONFIG), "test-driver-" + UUID.randomUUID());
        this.state = new WorkerState(config);
        this.queues = new Queues(
                partitions,
                plan.merged().stores().stream().map(StoreSpec::changelogTopic).collect(Collectors.toSet()),
                this::readerOf);
        try {
            for (Subtopology global : plan.globals()) {
                Task task = open(new TaskId(global.id() + 1, 0), global, Map.of());
                globalTasks.put(global.id(), task);
                globalStores.putAll(task.state().stores());
                task.start(Map.of());
            }
            for (int partition = 0; partition < partitions; partition++) {
                tasks.add(open(new TaskId(0, partition), plan.merged(), globalStores));
                tasks.get(partition).start(Map.of());
            }
        } catch (RuntimeException e) {
            release();
            throw e;
        }
    }

    public void pipe(String topic, byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
        if (!queues.topic(topic).isRead()) {
            throw new IllegalArgumentException("The topology does not read the topic \"%s\". It reads %s."
                    .formatted(
                            topic,
                            Stream.concat(plan.subtopologies().stream(), plan.globals().stream())
                                    .flatMap(part -> part.sources().stream())
                                    .map(source -> source.pattern() == null ? source.topics() : source.pattern())
                                    .toList()));
        }
        queues.topic(topic).pipe(key, value, timestamp, headers);
        settle();
    }

    public void advanceWallClock(long millis) {
        nowMs += millis;
        for (Task task : allTasks()) {
            task.setTime(nowMs);
            task.punctuate();
            commit(task);
        }
        settle();
    }

    /** Builds each task anew, on an empty disk, from the changelogs and the offsets that it has committed. */
    public void restart() {
        for (int partition = 0; partition < tasks.size(); partition++) {
            Task old = tasks.get(partition);
            old.finish();
            commit(old);
            Map<TopicPartition, Start> starts = new LinkedHashMap<>();
            Map<TopicPartition, OffsetAndMetadata> offsets = old.offsetsToCommit();
            old.inputs()
                    .forEach(input -> starts.put(
                            input.partition(), new Start(requireNonNull(offsets.get(input.partition())), true)));
            old.abandon();
            Task task = open(old.id(), plan.merged(), globalStores);
            tasks.set(partition, task);
            task.start(starts);
            task.inputs().forEach(input -> input.brokerLag(0));
            commit(task);
        }
        settle();
    }

    public Queue<ConsumerRecord<byte[], byte[]>> written(String topic) {
        return queues.topic(topic).written;
    }

    public Set<String> writtenTopics() {
        return queues.writtenTopics();
    }

    public Map<String, StateStore> stores(int partition) {
        if (partition < 0 || partition >= tasks.size()) {
            throw new IllegalArgumentException(
                    "There is no partition %d, since the driver has %d.".formatted(partition, tasks.size()));
        }
        Map<String, StateStore> all = new LinkedHashMap<>(globalStores);
        all.putAll(tasks.get(partition).state().stores());
        return all;
    }

    public StreamsMetrics metrics() {
        return metrics;
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try {
                allTasks().forEach(Task::finish);
            } finally {
                release();
            }
        }
    }

    /** Makes a task and restores its stores. */
    private Task open(TaskId id, Subtopology nodes, Map<String, StateStore> globals) {
        Task task = new Task(
                id,
                nodes,
                directory.resolve(UUID.randomUUID().toString()),
                new Surroundings(config, metrics, state, queues, globals),
                nowMs);
        for (Changelog changelog : task.state().changelogs()) {
            List<ConsumerRecord<byte[], byte[]>> records =
                    queues.topic(changelog.partition().topic()).history(id.partition());
            changelog.resumeFrom(new Changelog.Bounds(Uuid.ZERO_UUID, 0, records.size(), Long.MAX_VALUE));
            if (!records.isEmpty()) {
                changelog.restore(records, records.size());
            }
        }
        return task;
    }

    /** Gives the task that reads each partition of the topic, or is null if nothing reads it. */
    private @Nullable IntFunction<Task> readerOf(String topic) {
        for (Subtopology global : plan.globals()) {
            if (global.sourceOf(topic) != null) {
                return partition -> requireNonNull(globalTasks.get(global.id()));
            }
        }
        return plan.readerOf(topic) == null ? null : tasks::get;
    }

    private List<Task> allTasks() {
        return Stream.concat(tasks.stream(), globalTasks.values().stream()).toList();
    }

    private void settle() {
        for (Task task = queues.feedOldest(); task != null; task = queues.feedOldest()) {
            while (task.process(1) > 0 || task.hasChanged()) {
                commit(task);
            }
        }
    }

    private void commit(Task task) {
        task.emit();
        task.state().log();
        task.committed(Map.of());
        state.relieve();
    }

    private void release() {
        try (registry;
                state) {
            allTasks().forEach(Task::abandon);
            Utils.delete(directory.toFile());
        } catch (IOException e) {
            throw new ProcessorStateException("Cannot delete the test driver's state in " + directory, e);
        }
    }
}
