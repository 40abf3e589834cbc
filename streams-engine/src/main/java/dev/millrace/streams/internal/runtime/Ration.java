package dev.millrace.streams.internal.runtime;

/**
 * How many records a worker may take between two commits. Cached tables run the steps below them inside the commit, so
 * with slow steps a second's worth of input could take longer to emit than a transaction may last.
 */
final class Ration {
    private static final long TARGET_NANOS = 1_000_000_000;
    /** Emitting that takes less than this says too little to lower the limit. */
    private static final long TELLING_NANOS = TARGET_NANOS / 4;

    private static final int MAX_GROWTH = 64;

    private long limit;
    private long taken;

    Ration(long firstLimit) {
        this.limit = firstLimit;
    }

    int left() {
        return (int) Math.min(Integer.MAX_VALUE, Math.max(0, limit - taken));
    }

    void take(int records) {
        taken += records;
    }

    /**
     * What was taken needed this long to emit, or to fail at it.
     *
     * @param callNanos how long one round of concurrent calls took, which fewer records would not shorten
     */
    void emitted(long nanos, long callNanos) {
        if (taken > 0) {
            long fitting = (long) (taken * Math.min(MAX_GROWTH, (TARGET_NANOS + 2.0 * callNanos) / nanos));
            limit = Math.max(nanos < TELLING_NANOS ? limit : 1, fitting);
        }
        taken = 0;
    }
}
