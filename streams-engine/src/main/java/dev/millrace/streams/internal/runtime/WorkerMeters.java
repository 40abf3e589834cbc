package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.state.WorkerState;
import dev.millrace.streams.processor.TaskId;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;

/** One worker's metrics, under Kafka Streams' names. They are recorded once a step or once a second, never for a record. */
final class WorkerMeters implements AutoCloseable {
    private static final long RATIO_NANOS = 1_000_000_000;

    final Meters thread;
    final Activity polls;
    final Activity processing;
    final Activity commits;
    final Activity punctuations;

    /** Null until the thread has a worker. */
    volatile @Nullable WorkerState state;

    private final Time time;
    private final Sensor created;
    private final Sensor closed;
    private final Map<TaskId, TaskMeters> tasks = new HashMap<>();
    private long windowStartNanos;

    /** Something that a worker spends time on. */
    final class Activity {
        private final Sensor count;
        private final Sensor latency;
        private final @Nullable Sensor records;
        private long nanos;
        private volatile double ratio;

        private Activity(String name, boolean withRecords) {
            this.count = thread.counter(name);
            this.latency = thread.spread(name + "-latency");
            this.records = withRecords ? thread.spread(name + "-records") : null;
            thread.gauge(name + "-ratio", () -> ratio);
        }

        /** It has happened so many times since the start, on so many records in all. */
        void record(long startNanos, int times, int recordCount) {
            long spent = time.nanoseconds() - startNanos;
            nanos += spent;
            if (times > 0) {
                count.record(times);
                latency.record(spent / 1e6 / times);
            }
            if (records != null && recordCount > 0) {
                records.record(recordCount);
            }
        }
    }

    WorkerMeters(Metrics metrics, String name, Time time) {
        this.time = time;
        this.thread = new Meters(metrics, "stream-thread-metrics", Map.of("thread-id", name));
        this.polls = new Activity("poll", true);
        this.processing = new Activity("process", true);
        this.commits = new Activity("commit", false);
        this.punctuations = new Activity("punctuate", false);
        this.created = thread.counter("task-created");
        this.closed = thread.counter("task-closed");
        this.windowStartNanos = time.nanoseconds();
        long startMs = time.milliseconds();
        thread.gauge("thread-start-time", () -> startMs);
        thread.gauge("state-heap-bytes", () -> state == null ? 0 : state.bytes());
        thread.gauge("state-heap-budget-bytes", () -> state == null ? 0 : state.share());
    }

    void update(Collection<Assigned> assigned) {
        long now = time.nanoseconds();
        boolean due = now - windowStartNanos >= RATIO_NANOS;
        Set<TaskId> gone = new HashSet<>(tasks.keySet());
        for (Assigned task : assigned) {
            gone.remove(task.id);
            TaskMeters meters = tasks.computeIfAbsent(task.id, id -> {
                created.record();
                return new TaskMeters(thread.within("stream-task-metrics", "task-id", id.toString()));
            });
            if (due) {
                meters.update(task);
            }
        }
        gone.forEach(id -> {
            requireNonNull(tasks.remove(id)).close();
            closed.record();
        });
        if (due) {
            for (Activity activity : List.of(polls, processing, commits, punctuations)) {
                activity.ratio = (double) activity.nanos / (now - windowStartNanos);
                activity.nanos = 0;
            }
            windowStartNanos = now;
        }
    }

    @Override
    public void close() {
        tasks.values().forEach(TaskMeters::close);
        thread.close();
    }
}
