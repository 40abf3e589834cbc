package dev.millrace.benchmarks.pass;

/**
 * What one or more passes took.
 *
 * @param startNanos from building the application until its first record
 * @param nanos from the first record until {@code close()} returned
 * @param workNanos the part of that time between the program's first record and its last
 * @param closeNanos the part of that time spent in {@code close()}
 * @param cpuNanos of all the JVM's threads, over the same time
 * @param peakRssBytes 0 where the system does not tell
 */
public record Cost(
        int passes, long startNanos, long nanos, long workNanos, long closeNanos, long cpuNanos, long peakRssBytes) {
    public static final Cost NONE = new Cost(0, 0, 0, 0, 0, 0, 0);

    public Cost plus(Cost other) {
        return new Cost(
                passes + other.passes,
                startNanos + other.startNanos,
                nanos + other.nanos,
                workNanos + other.workNanos,
                closeNanos + other.closeNanos,
                cpuNanos + other.cpuNanos,
                Math.max(peakRssBytes, other.peakRssBytes));
    }

    public double seconds() {
        return nanos / 1e9;
    }
}
