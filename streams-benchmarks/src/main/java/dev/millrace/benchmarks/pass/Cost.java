package dev.millrace.benchmarks.pass;

/**
 * What one or more passes took.
 *
 * @param nanos from the first record until {@code close()} returned
 * @param closeNanos the part of that time spent in {@code close()}
 * @param cpuNanos of all the JVM's threads, over the same time
 * @param peakRssBytes 0 where the system does not tell
 */
public record Cost(int passes, long nanos, long closeNanos, long cpuNanos, long peakRssBytes) {
    public static final Cost NONE = new Cost(0, 0, 0, 0, 0);

    public Cost plus(Cost other) {
        return new Cost(
                passes + other.passes,
                nanos + other.nanos,
                closeNanos + other.closeNanos,
                cpuNanos + other.cpuNanos,
                Math.max(peakRssBytes, other.peakRssBytes));
    }

    public double seconds() {
        return nanos / 1e9;
    }
}
