package dev.millrace.streams.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.task.IdleTime;
import dev.millrace.streams.internal.task.Silence;
import dev.millrace.streams.internal.task.Task;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The test driver's idle time: all wall-clock time in which the test gave a task no record. */
final class IdleClock {
    /** While one operator waits for another's results, an advance is made in so many steps. */
    private static final int STEPS = 1_000;

    private final List<Task> tasks;
    private final List<Silence> silences;

    /** The driver's side. */
    interface Host {
        /** Runs the work for a partition's task and commits it, and says whether it could. */
        boolean commits(int partition, java.util.function.Consumer<IdleTime> work);

        /** Processes what the tasks have written for each other. */
        void settle();
    }

    /** The list has each partition's task of the moment. */
    IdleClock(List<Task> tasks, long thresholdMs, long nowMs) {
        this.tasks = tasks;
        this.silences =
                tasks.stream().map(task -> new Silence(thresholdMs, nowMs)).toList();
    }

    void pass(long fromMs, long toMs, Host host) {
        long[] due = new long[tasks.size()];
        for (int partition = 0; partition < due.length; partition++) {
            Task task = tasks.get(partition);
            Silence silence = silences.get(partition);
            task.setTime(toMs);
            silence.beginsAt(silence.hasMoved(task) ? fromMs : Long.MIN_VALUE);
            silence.beginsAt(clocksOf(task).isAtRest() ? Long.MIN_VALUE : toMs);
            due[partition] = silence.dueAt(toMs);
        }
        long stepMs = Math.max(1, Arrays.stream(due).max().orElse(0) / STEPS);
        while (Arrays.stream(due).anyMatch(millis -> millis > 0)) {
            Set<String> holders = tasks.stream()
                    .flatMap(task -> clocksOf(task).holders().stream())
                    .collect(Collectors.toSet());
            boolean waits = tasks.stream().anyMatch(task -> clocksOf(task).waitsFor(holders));
            for (int partition = 0; partition < due.length; partition++) {
                long millis = waits ? Math.min(stepMs, due[partition]) : due[partition];
                if (millis > 0 && host.commits(partition, clocks -> clocks.advance(millis, holders))) {
                    silences.get(partition).given(millis);
                    due[partition] -= millis;
                } else {
                    due[partition] = 0;
                }
            }
            host.settle();
        }
    }

    /** What the tasks have read since the last {@link #pass} came from the passing of time, and ends no silence. */
    void overlookInput() {
        IntStream.range(0, tasks.size())
                .forEach(partition -> silences.get(partition).hasMoved(tasks.get(partition)));
    }

    private static IdleTime clocksOf(Task task) {
        return requireNonNull(task.idleTime());
    }
}
