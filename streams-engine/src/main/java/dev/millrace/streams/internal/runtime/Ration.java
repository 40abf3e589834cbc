package dev.millrace.streams.internal.runtime;

/**
 * How many records a worker may take between two commits. Cached tables run the steps below them inside the commit, so
 * with slow steps a second's worth of input could take longer to emit than a transaction may last.
 */
final class Ration {
    private static final long TARGET_NANOS = 1_000_000_000;
    private static final int GROWTH = 4;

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

    /** What was taken needed this long to emit, or to fail at it. */
    void emitted(long nanos) {
        if (taken > 0) {
            limit = nanos < TARGET_NANOS / GROWTH
                    ? Math.max(limit, taken * GROWTH)
                    : Math.max(1, (long) ((double) taken * TARGET_NANOS / nanos));
        }
        taken = 0;
    }
}
