package dev.millrace.spring.metrics;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** The figures in one status. No tag holds a process id, so a series outlives a restart. */
final class Readings {
    enum Figure {
        RUNNING("streams.running", false, "1 while the topology runs or rebalances with nothing holding it up"),
        TASKS("streams.tasks", false, "Tasks on this instance"),
        BUSY("streams.thread.busy", false, "Share of the last second in which the thread did not wait for input"),
        PROCESSED("streams.records.processed", true, "Records that the task has taken"),
        DROPPED("streams.records.dropped", true, "Records that the task has left out"),
        LAG("streams.lag", false, "Offsets between the task and the end of its input"),
        RESTORE_REMAINING("streams.restore.remaining", false, "Changelog offsets that the task has yet to restore");

        final String meter;
        final boolean isCounter;
        final String description;

        Figure(String meter, boolean isCounter, String description) {
            this.meter = meter;
            this.isCounter = isCounter;
            this.description = description;
        }
    }

    record Series(Figure figure, Tags tags) {}

    private final Map<Series, Double> values = new HashMap<>();

    private Readings() {}

    static Map<Series, Double> of(String topology, StreamsStatus status) {
        Readings readings = new Readings();
        Tags tags = Tags.of("topology", topology);
        boolean runs = status.reason() == null
                && KafkaStreams.State.valueOf(status.state()).isRunningOrRebalancing();
        readings.add(Figure.RUNNING, tags, runs ? 1 : 0);
        for (TaskStatus.State state : TaskStatus.State.values()) {
            readings.add(Figure.TASKS, tags.and("state", state.name().toLowerCase(Locale.ROOT)), (double)
                    status.tasks().stream()
                            .filter(task -> task.state() == state)
                            .count());
        }
        status.threads().forEach(thread -> readings.add(Figure.BUSY, tags.and("thread", thread.name()), thread.busy()));
        status.tasks()
                .forEach(task ->
                        readings.addTask(task, tags.and("task", task.id().toString())));
        return readings.values;
    }

    private void addTask(TaskStatus task, Tags tags) {
        add(Figure.PROCESSED, tags, (double) task.processed());
        task.dropped().forEach((reason, count) -> add(Figure.DROPPED, tags.and("reason", reason), count.doubleValue()));
        for (TaskStatus.Partition input : task.partitions()) {
            Long lag = input.lag();
            add(Figure.LAG, tags.and("topic", input.topic()), lag == null ? Double.NaN : lag.doubleValue());
        }
        TaskStatus.Restore restore = task.restore();
        add(Figure.RESTORE_REMAINING, tags, restore == null ? 0 : (double) (restore.total() - restore.restored()));
    }

    private void add(Figure figure, Tags tags, double value) {
        values.put(new Series(figure, tags), value);
    }
}
