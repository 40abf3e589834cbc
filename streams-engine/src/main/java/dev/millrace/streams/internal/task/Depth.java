package dev.millrace.streams.internal.task;

/**
 * How many records may wait for calls where a commit has to wait for them all. It doubles while records get through
 * promptly and shrinks when they queue, as those of one key do, so that such a wait stays near a second.
 */
final class Depth {
    private static final long QUEUE_NANOS = 1_000_000_000;

    private long limit = 1;
    private long used;

    boolean hasRoom() {
        return used < limit;
    }

    void enter(Passage passage) {
        passage.counted = !passage.calls.isEmpty();
        used += passage.counted ? 1 : 0;
    }

    void clear() {
        used = 0;
    }

    void leave(Passage passage, long nowNanos, long most) {
        if (passage.counted) {
            used--;
            long own = passage.calls.stream().mapToLong(Caller.Call::tookNanos).sum();
            boolean prompt = nowNanos - passage.startNanos < QUEUE_NANOS + 2 * own;
            limit = Math.max(1, Math.min(most, limit + (prompt ? 1 : -1)));
        }
    }
}
