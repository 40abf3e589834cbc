package dev.millrace.streams.internal.state;

/**
 * Which windows or sessions a read wants. All bounds are included.
 *
 * @param from the earliest start of a window, or end of a session
 * @param latestStart for sessions
 */
record Span(long from, long to, long latestStart) {
    static Span between(long from, long to) {
        return new Span(from, to, Long.MAX_VALUE);
    }

    static Span overlapping(long earliestEnd, long latestStart) {
        return new Span(earliestEnd, Long.MAX_VALUE, latestStart);
    }

    Span notBefore(long oldest) {
        return oldest > from ? new Span(oldest, to, latestStart) : this;
    }

    boolean holds(byte[] key, Timeline timeline) {
        long time = timeline.timeOf(key);
        return time >= from && time <= to && timeline.startOf(key) <= latestStart;
    }
}
