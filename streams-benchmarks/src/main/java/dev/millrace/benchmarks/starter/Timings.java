package dev.millrace.benchmarks.starter;

import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import tools.jackson.databind.json.JsonMapper;

/** How long a repeated call took: the first time, and over the times after the warm-up. */
public record Timings(double firstMs, double p50Ms, double p99Ms, double maxMs) {
    /** Starts the line on which a JVM gives its timings. */
    public static final String ANSWER = "timings ";

    /** The system property that gives the warm-up in seconds. */
    public static final String WARM_UP = "benchmark.warm-up";

    /** Repeats a call that says how many nanoseconds it took. The warm-up begins with the first. */
    static Timings of(int measured, LongSupplier call) {
        double warmUpSeconds = Double.parseDouble(System.getProperty(WARM_UP, "0"));
        long start = System.nanoTime();
        long first = call.getAsLong();
        while (System.nanoTime() - start < warmUpSeconds * 1e9) {
            long unused = call.getAsLong();
        }
        long[] sorted = LongStream.generate(call).limit(measured).sorted().toArray();
        return new Timings(first / 1e6, rank(sorted, 0.5), rank(sorted, 0.99), rank(sorted, 1));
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
