package dev.millrace.benchmarks.starter;

import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;

/** How long a repeated call took: the first time, and over the times after the warm-up. */
public record Timings(double firstMs, double p50Ms, double p99Ms, double maxMs) {
    /** Starts the line on which a JVM gives its timings. */
    public static final String ANSWER = "timings ";

    /** Repeats a call that is given its number and says how many nanoseconds it took. The warm-up includes the first. */
    static Timings of(int warmUp, int measured, IntToLongFunction call) {
        long[] nanos = IntStream.range(0, warmUp + measured).mapToLong(call).toArray();
        long[] sorted = IntStream.range(warmUp, nanos.length)
                .mapToLong(i -> nanos[i])
                .sorted()
                .toArray();
        return new Timings(nanos[0] / 1e6, rank(sorted, 0.5), rank(sorted, 0.99), rank(sorted, 1));
    }

    static long nanosOf(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return System.nanoTime() - start;
    }

    void print() {
        System.out.println(ANSWER + JsonMapper.shared().writeValueAsString(this));
    }

    private static double rank(long[] sorted, double share) {
        return sorted[(int) Math.ceil(share * sorted.length) - 1] / 1e6;
    }
}
