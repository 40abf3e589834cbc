package dev.millrace.streams.internal.runtime;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.cluster.Lull;
import dev.millrace.streams.internal.task.IdleTime;
import dev.millrace.streams.internal.task.Silence;
import dev.millrace.streams.internal.task.Task;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives a worker's tasks their idle time. Only time up to the supervisor's last look counts, since that has proved it idle. */
final class Idling {
    private final long thresholdMs;
    private final Shared shared;
    private final Map<Task, Silence> silences = new HashMap<>();

    private Idling(long thresholdMs, Shared shared) {
        this.thresholdMs = thresholdMs;
        this.shared = shared;
    }

    /** Null if idle time is off. */
    static @Nullable Idling of(Shared shared) {
        Long thresholdMs = Silence.thresholdOf(shared.config());
        return thresholdMs == null ? null : new Idling(thresholdMs, shared);
    }

    /** Called once a step, between the poll and the tasks' turns. Says how many tasks then have something to commit. */
    int advance(List<Task> running, boolean canCommit) {
        long now = shared.time().milliseconds();
        Lull lull = shared.supervisor().lull();
        silences.keySet().retainAll(running);
        int changed = 0;
        for (Task task : running) {
            IdleTime clocks = requireNonNull(task.idleTime());
            Silence silence = silences.computeIfAbsent(task, key -> new Silence(thresholdMs, now));
            Long quietSinceMs = lull.quietSinceMs().get(task.id().subtopology());
            if (silence.hasMoved(task)
                    || quietSinceMs == null
                    || shared.controls().paused
                    || !clocks.isAtRest()
                    || hasLag(task, lull)) {
                silence.beginsAt(now);
                continue;
            }
            silence.beginsAt(quietSinceMs);
            long due = silence.dueAt(lull.askedMs());
            if (due > 0 && canCommit && !task.hasExpiredKeys()) {
                task.setTime(now);
                changed += clocks.advance(due, lull.awaited()) ? 1 : 0;
                silence.given(due);
            }
        }
        return changed;
    }

    private static boolean hasLag(Task task, Lull lull) {
        return task.inputs().stream()
                .anyMatch(input -> input.nextOffset() < lull.ends().getOrDefault(input.partition(), Long.MAX_VALUE));
    }
}
