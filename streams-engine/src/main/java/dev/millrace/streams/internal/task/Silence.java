package dev.millrace.streams.internal.task;

import dev.millrace.streams.StreamsConfig;
import org.jspecify.annotations.Nullable;

/** For how long one task has had no input, and how much of that its clocks have been given. */
public final class Silence {
    private final long thresholdMs;
    private long position;
    private long sinceMs;
    private long givenMs;

    public Silence(long thresholdMs, long nowMs) {
        this.thresholdMs = thresholdMs;
        this.sinceMs = nowMs;
    }

    /** Null if idle time is off. */
    public static @Nullable Long thresholdOf(StreamsConfig config) {
        return config.getLong(StreamsConfig.STREAM_TIME_IDLE_ADVANCE_MS_CONFIG);
    }

    /** Says whether the task has taken input since the last call. */
    public boolean hasMoved(Task task) {
        long before = position;
        position = task.inputs().stream().mapToLong(InputQueue::nextOffset).sum();
        return position != before;
    }

    /** The task was not idle before this time. */
    public void beginsAt(long timeMs) {
        if (timeMs > sinceMs) {
            sinceMs = timeMs;
            givenMs = 0;
        }
    }

    /** How far the clocks are to move, if the silence is known to have lasted until this time. */
    public long dueAt(long timeMs) {
        return timeMs - sinceMs < thresholdMs ? 0 : Math.max(0, timeMs - sinceMs - givenMs);
    }

    public void given(long millis) {
        givenMs += millis;
    }
}
