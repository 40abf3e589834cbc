package dev.millrace.streams.internal.runtime;

/**
 * How long after one commit the next one is due.
 *
 * @param caughtUpMs when there is no more input to process, so that results show soon
 * @param backlogMs otherwise, so that many updates of a key cost one record
 */
record Cadence(long caughtUpMs, long backlogMs) {
    static final Cadence ADAPTIVE = new Cadence(100, 1_000);

    static Cadence every(long intervalMs) {
        return new Cadence(intervalMs, intervalMs);
    }

    /** Leaves half of a transaction's time for its commit. */
    Cadence within(long transactionTimeoutMs) {
        return new Cadence(
                Math.min(caughtUpMs, transactionTimeoutMs / 2), Math.min(backlogMs, transactionTimeoutMs / 2));
    }
}
