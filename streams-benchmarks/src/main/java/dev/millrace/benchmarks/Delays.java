package dev.millrace.benchmarks;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * Pairs each sent record with the first count that includes it: a count of n includes the first n records of its key.
 * The sender's thread and the reader's both call it.
 */
final class Delays {
    private final Map<ByteBuffer, Tally> tallies = new HashMap<>();
    private final LongStream.Builder delays = LongStream.builder();
    private int waiting;

    private record Sent(long nanos, boolean measured) {}

    private static final class Tally {
        final List<Sent> sent = new ArrayList<>();
        int seen;
    }

    /** The delays of the measured records. */
    record Percentiles(int records, double p50Ms, double p99Ms, double maxMs) {
        /** Of an engine that did not run. */
        static final Percentiles NONE = new Percentiles(0, Double.NaN, Double.NaN, Double.NaN);
    }

    synchronized void sent(ByteBuffer key, long nanos, boolean measured) {
        tallies.computeIfAbsent(key, absent -> new Tally()).sent.add(new Sent(nanos, measured));
        waiting += measured ? 1 : 0;
    }

    synchronized void seen(ByteBuffer key, long count, long nanos) {
        Tally tally = tallies.get(key);
        if (tally == null || count > tally.sent.size()) {
            throw new IllegalStateException("A count of " + count + " is more than was sent for its key");
        }
        while (tally.seen < count) {
            Sent sent = tally.sent.get(tally.seen++);
            if (sent.measured()) {
                delays.add(nanos - sent.nanos());
                waiting--;
            }
        }
    }

    /** Notes a result that stands for its key's next record. */
    synchronized void seenNext(ByteBuffer key, long nanos) {
        Tally tally = tallies.get(key);
        seen(key, tally == null ? 1 : tally.seen + 1, nanos);
    }

    /** Returns how many measured records no count has included yet. */
    synchronized int waiting() {
        return waiting;
    }

    /** Ends the measurement. */
    synchronized Percentiles percentiles() {
        long[] sorted = delays.build().sorted().toArray();
        return new Percentiles(sorted.length, rank(sorted, 0.5), rank(sorted, 0.99), rank(sorted, 1));
    }

    private static double rank(long[] sorted, double share) {
        return sorted[(int) Math.ceil(share * sorted.length) - 1] / 1e6;
    }
}
