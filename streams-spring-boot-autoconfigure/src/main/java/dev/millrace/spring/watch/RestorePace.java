package dev.millrace.spring.watch;

import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How fast a topology has restored since it began to.
 *
 * @param restores those under way at the last look
 * @param offsets how many were restored between the first look and the last
 */
record RestorePace(long firstNanos, long lastNanos, Map<TaskId, TaskStatus.Restore> restores, long offsets) {
    static RestorePace first(long nanos, Map<TaskId, TaskStatus.Restore> restores) {
        return new RestorePace(nanos, nanos, restores, 0);
    }

    /** A restore that is gone counts as finished. */
    RestorePace next(long nanos, Map<TaskId, TaskStatus.Restore> now) {
        long gained = restores.entrySet().stream()
                .mapToLong(before -> {
                    TaskStatus.Restore after = now.get(before.getKey());
                    return Math.max(
                            0,
                            (after == null ? before.getValue().total() : after.restored())
                                    - before.getValue().restored());
                })
                .sum();
        return new RestorePace(firstNanos, nanos, now, offsets + gained);
    }

    /** Null until it has seen progress. */
    @Nullable
    Duration timeLeft() {
        double left = restores.values().stream()
                .mapToLong(restore -> restore.total() - restore.restored())
                .sum();
        return offsets == 0 ? null : Duration.ofNanos((long) (left / offsets * (lastNanos - firstNanos)));
    }
}
