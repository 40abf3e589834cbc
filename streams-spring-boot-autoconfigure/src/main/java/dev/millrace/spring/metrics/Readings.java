package dev.millrace.spring.metrics;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.jspecify.annotations.Nullable;

/** One topology's figures at one moment. No tag holds a process id, so a series outlives a restart. */
final class Readings {
    private static final Figure RUNNING =
            new Figure("streams.running", false, "1 while the topology runs or rebalances with nothing holding it up");
    private static final Figure TASKS = new Figure("streams.tasks", false, "Tasks on this instance");
    private static final Figure BUSY = new Figure(
            "streams.thread.busy", false, "Share of the last second in which the thread did not wait for input");
    private static final Figure PROCESSED =
            new Figure("streams.records.processed", true, "Records that the task has taken");
    private static final Figure DROPPED =
            new Figure("streams.records.dropped", true, "Records that the task has left out");
    private static final Figure LAG =
            new Figure("streams.lag", false, "Offsets between the task and the end of its input");
    private static final Figure LATENCY = new Figure(
            "streams.latency.millis",
            false,
            "From the timestamp of the first record in the task's last commit until its results could be read");
    private static final Figure STANDBY_LAG =
            new Figure("streams.standby.lag", false, "Changelog offsets by which a standby or a warm-up is behind");
    private static final Figure RESTORE_REMAINING =
            new Figure("streams.restore.remaining", false, "Changelog offsets that the task has yet to restore");

    /** By the engine's names for a thread's metrics. */
    private static final Map<String, Figure> OF_THREADS = Map.of(
            "commit-total", new Figure("streams.commits", true, "Commits of the thread"),
            "commit-latency-avg", new Figure("streams.commit.millis.mean", false, "Mean duration of recent commits"),
            "commit-latency-max", new Figure("streams.commit.millis.max", false, "Longest recent commit"),
            "state-heap-bytes",
                    new Figure("streams.state.heap.used.bytes", false, "Heap that the thread's stores fill"),
            "state-heap-budget-bytes",
                    new Figure("streams.state.heap.budget.bytes", false, "The thread's share of the heap budget"));

    /** These are the whole process's, so each topology shows the same. */
    private static final Map<String, Figure> OF_THE_PROCESS = Map.of(
            "state-native-bytes",
                    new Figure(
                            "streams.state.native.used.bytes", false, "Native memory that RocksDB uses in the process"),
            "state-native-budget-bytes",
                    new Figure("streams.state.native.budget.bytes", false, "The process's budget of native memory"));

    record Figure(String meter, boolean isCounter, String description) {}

    record Series(Figure figure, Tags tags) {}

    private final Map<Series, Double> values = new HashMap<>();

    private Readings() {}

    static Map<Series, Double> of(
            String topology, StreamsStatus status, Collection<? extends Metric> metrics, boolean withClients) {
        Readings readings = new Readings();
        Tags tags = Tags.of("topology", topology);
        boolean runs = status.reason() == null
                && KafkaStreams.State.valueOf(status.state()).isRunningOrRebalancing();
        readings.add(RUNNING, tags, runs ? 1 : 0);
        for (TaskStatus.State state : TaskStatus.State.values()) {
            readings.add(
                    TASKS,
                    tags.and("state", state.name().toLowerCase(Locale.ROOT)),
                    status.tasks().stream()
                            .filter(task -> task.state() == state)
                            .count());
        }
        status.threads().forEach(thread -> readings.add(BUSY, tags.and("thread", thread.name()), thread.busy()));
        status.tasks()
                .forEach(task ->
                        readings.addTask(task, tags.and("task", task.id().toString())));
        status.standbys()
                .forEach(copy ->
                        readings.add(STANDBY_LAG, tags.and("task", copy.id().toString()), copy.lag()));
        metrics.forEach(metric -> readings.addMetric(metric, tags, withClients));
        return readings.values;
    }

    private void addTask(TaskStatus task, Tags tags) {
        add(PROCESSED, tags, task.processed());
        task.dropped().forEach((reason, count) -> add(DROPPED, tags.and("reason", reason), count));
        task.partitions().forEach(input -> add(LAG, tags.and("topic", input.topic()), input.lag()));
        Duration latency = task.latency();
        add(LATENCY, tags, latency == null ? null : latency.toMillis());
        TaskStatus.Restore restore = task.restore();
        add(RESTORE_REMAINING, tags, restore == null ? 0 : restore.total() - restore.restored());
    }

    /** Of a client's metrics it takes the totals, and not those by topic or by broker. */
    private void addMetric(Metric metric, Tags tags, boolean withClients) {
        MetricName name = metric.metricName();
        String thread = name.tags().get("thread-id");
        String client = name.tags().get("client-id");
        Figure ofThread = OF_THREADS.get(name.name());
        Figure ofProcess = OF_THE_PROCESS.get(name.name());
        if (ofProcess != null) {
            add(ofProcess, tags, metric.metricValue());
        } else if (ofThread != null && thread != null && name.tags().size() == 1) {
            add(ofThread, tags.and("thread", thread), metric.metricValue());
        } else if (withClients
                && client != null
                && name.tags().size() == 1
                && metric.metricValue() instanceof Number value) {
            String meter =
                    "streams.kafka." + (name.group().replace("-metrics", "") + "." + name.name()).replace('-', '.');
            add(
                    new Figure(meter, name.name().endsWith("-total"), name.description()),
                    tags.and("client", client),
                    value);
        }
    }

    private void add(Figure figure, Tags tags, @Nullable Object value) {
        values.put(new Series(figure, tags), value instanceof Number number ? number.doubleValue() : Double.NaN);
    }
}
