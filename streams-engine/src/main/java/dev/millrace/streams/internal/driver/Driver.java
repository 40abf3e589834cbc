package dev.millrace.streams.internal.driver;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.internal.task.Hold;
import dev.millrace.streams.internal.task.IdleTime;
import dev.millrace.streams.internal.task.Rewind;
import dev.millrace.streams.internal.task.Silence;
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
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The test driver's engine: for each partition, one task of all sub-topologies. It commits after each record, and feeds
 * what the topology wrote for itself back in.
 *
 * <p>Under an error policy a failure is undone as on a broker. While one holds a task the whole driver waits, and each
 * call that would process a record throws that failure.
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
    /** One for each task, under an error policy. */
    private final List<Hold> holds = new ArrayList<>();

    /** Whether a task goes on after a rewind with a store that no topic holds, which must then be on disk. */
    private final boolean keepsOnlyCopies;

    /** Null if idle time is off. */
    private final @Nullable IdleClock idleClock;

    /** The record that has been fed and not committed. */
    private Queues.@Nullable Delivery inHand;

    private @Nullable StreamsException failure;
    private int restarts;
    private long nowMs;
    private boolean closed;

    public Driver(Plan plan, StreamsConfig config, long nowMs, int partitions) {
        this.plan = plan;
        this.config = config;
        this.nowMs = nowMs;
        this.directory = Path.of(config.getString(StreamsConfig.STATE_DIR_CONFIG), "test-driver-" + UUID.randomUUID());
        this.state = new WorkerState(config);
        String policy = config.getString(StreamsConfig.ERRORS_POLICY_CONFIG);
        boolean stops = policy.equals(StreamsConfig.ERRORS_STOP);
        boolean deadLetters = policy.equals(StreamsConfig.ERRORS_DEAD_LETTER);
        this.keepsOnlyCopies = deadLetters
                && plan.merged().stores().stream().anyMatch(store -> !store.logged() && !store.restoresFromInput());
        this.queues = new Queues(
                partitions,
                !stops,
                plan.merged().stores().stream().map(StoreSpec::changelogTopic).collect(Collectors.toSet()),
                this::readerOf);
        try {
            for (Subtopology global : plan.globals()) {
                Task task = open(new TaskId(global.id() + 1, 0), global, Map.of(), Map.of());
                globalTasks.put(global.id(), task);
                globalStores.putAll(task.state().stores());
                task.start(Map.of());
            }
            for (int partition = 0; partition < partitions; partition++) {
                if (!stops) {
                    holds.add(new Hold(deadLetters, held -> failure = held));
                }
                tasks.add(open(new TaskId(0, partition), plan.merged(), globalStores, Map.of()));
                start(tasks.get(partition), Map.of());
            }
            queues.commit();
        } catch (RuntimeException e) {
            release();
            throw e;
        }
        Long idleMs = Silence.thresholdOf(config);
        this.idleClock = idleMs == null ? null : new IdleClock(tasks, idleMs, nowMs);
    }

    public void pipe(String topic, byte @Nullable [] key, byte @Nullable [] value, long timestamp, Headers headers) {
        Queues.Topic input = queues.topic(topic);
        if (!input.isRead()) {
            throw new IllegalArgumentException("The topology does not read the topic \"%s\". It reads %s."
                    .formatted(
                            topic,
                            Stream.concat(plan.subtopologies().stream(), plan.globals().stream())
                                    .flatMap(part -> part.sources().stream())
                                    .map(source -> source.pattern() == null ? source.topics() : source.pattern())
                                    .toList()));
        }
        input.pipe(key, value, timestamp, headers);
        settle();
    }

    public void advanceWallClock(long millis) {
        nowMs += millis;
        if (idleClock != null) {
            idleClock.pass(nowMs - millis, nowMs, new IdleWork());
        }
        for (Task task : allTasks()) {
            task.setTime(nowMs);
            try {
                task.punctuate();
                commit(task);
            } catch (Rewind rewind) {
                reopen(task);
            }
        }
        settle();
        if (idleClock != null) {
            idleClock.overlookInput();
        }
    }

    /** Builds each task anew, on an empty disk, from the changelogs and the offsets that it has committed. */
    public void restart() {
        restarts++;
        for (Task old : List.copyOf(tasks)) {
            withoutRecord(() -> {
                old.finish();
                commit(old);
            });
            commit(reopen(old));
        }
        settle();
    }

    public Log.Reader written(String topic) {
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
                withoutRecord(() -> allTasks().forEach(Task::finish));
                queues.commit();
            } finally {
                release();
            }
        }
    }

    /** Makes a task and restores its stores. */
    private Task open(
            TaskId id, Subtopology nodes, Map<String, StateStore> globals, Map<TopicPartition, Start> starts) {
        Task task = new Task(
                id,
                nodes,
                directory.resolve(id + "-" + restarts),
                new Surroundings(config, metrics, state, queues, globals),
                nowMs);
        task.awaitCalls();
        for (Changelog changelog : task.state().changelogs()) {
            Queues.Topic topic = queues.topic(changelog.partition().topic());
            Start input = starts.get(changelog.partition());
            long end = !changelog.isInput()
                    ? topic.end(id.partition())
                    : input == null ? 0 : input.offset().offset();
            long from = changelog.resumeFrom(new Changelog.Bounds(Uuid.ZERO_UUID, 0, end, Long.MAX_VALUE));
            if (from < end) {
                changelog.restore(topic.history(id.partition(), from, end), end);
            }
        }
        return task;
    }

    /** A processor that fails to start is put to no policy. */
    private void start(Task task, Map<TopicPartition, Start> starts) {
        task.start(starts);
        task.inputs().forEach(input -> input.brokerLag(0));
        if (!holds.isEmpty()) {
            task.keep(holds.get(task.id().partition()));
        }
    }

    /** Replaces a task by one that goes on from its last commit. */
    private Task reopen(Task old) {
        Map<TopicPartition, Start> starts = old.lastCommit();

        old.abandon();
        queues.abort();
        Task task = open(old.id(), plan.merged(), globalStores, starts);
        tasks.set(old.id().partition(), task);
        start(task, starts);
        if (inHand != null && inHand.task().equals(task) && inHand.isAtOrAfter(starts)) {
            inHand.feed();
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
        if (inHand != null) {
            process(inHand);
        }
        requireNoHold();
        for (Queues.Delivery next = queues.takeOldest(); next != null; next = queues.takeOldest()) {
            if (!holds.isEmpty() && next.task().state().hasUncommittedWrites()) {
                // A rewind must not undo what the test has put into a store.
                Task task = next.task();
                withoutRecord(() -> commit(task));
            }
            next.feed();
            process(next);
        }
    }

    /** Where there is no record to replay, a failure goes to the test. */
    private void withoutRecord(Runnable work) {
        try {
            work.run();
        } catch (Rewind rewind) {
            throw requireNonNullElse(failure, rewind);
        }
    }

    private void process(Queues.Delivery record) {
        inHand = holds.isEmpty() ? null : record;
        while (true) {
            Task task = record.task();
            try {
                while (task.process(1) > 0 || task.hasChanged()) {
                    commit(task);
                    if (record.isTaken() && !task.hasExpiredKeys()) {
                        break;
                    }
                }
                break;
            } catch (Rewind rewind) {
                reopen(task);
            } catch (RuntimeException e) {
                // As on Kafka Streams' driver, a test may expect the failure and go on.
                record.drop();
                inHand = null;
                throw e;
            }
        }
        requireNoHold();
        inHand = null;
    }

    private void requireNoHold() {
        if (failure != null && holds.stream().anyMatch(hold -> hold.status() != null)) {
            throw failure;
        }
        failure = null;
    }

    private void commit(Task task) {
        task.emit();
        task.state().log();
        if (keepsOnlyCopies) {
            task.prepare();
        }
        queues.commit();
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

    private final class IdleWork implements IdleClock.Host {
        @Override
        public boolean commits(int partition, java.util.function.Consumer<IdleTime> work) {
            // After a rewind, a result that is to be a dead letter is given up when the replay comes to it.
            for (Task task = tasks.get(partition);
                    requireNonNull(task.idleTime()).isAtRest(); ) {
                try {
                    work.accept(requireNonNull(task.idleTime()));
                    while (task.hasExpiredKeys() && task.process(1) > 0) {
                        task.emit();
                    }
                    commit(task);
                    return true;
                } catch (Rewind rewind) {
                    task = reopen(task);
                }
            }
            return false;
        }

        @Override
        public void settle() {
            Driver.this.settle();
        }
    }
}
