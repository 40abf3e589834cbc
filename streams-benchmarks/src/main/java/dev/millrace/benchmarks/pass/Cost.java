package dev.millrace.benchmarks.pass;

import java.util.HashMap;
import java.util.Map;

/**
 * What one or more passes took.
 *
 * @param startNanos from building the application until its first record
 * @param nanos from the first record until {@code close()} returned
 * @param workNanos the part of that time between the program's first record and its last
 * @param closeNanos the part of that time spent in {@code close()}
 * @param cpuNanos of all the JVM's threads, over the same time
 * @param peakRssBytes 0 where the system does not tell
 * @param notes what else the program measured, summed by name
 */
public record Cost(
        int passes,
        long startNanos,
        long nanos,
        long workNanos,
        long closeNanos,
        long cpuNanos,
        long peakRssBytes,
        Map<String, Double> notes) {
    public static final Cost NONE = new Cost(0, 0, 0, 0, 0, 0, 0, Map.of());

    public Cost plus(Cost other) {
        Map<String, Double> sums = new HashMap<>(notes);
        other.notes.forEach((name, value) -> sums.merge(name, value, Double::sum));
        return new Cost(
                passes + other.passes,
                startNanos + other.startNanos,
                nanos + other.nanos,
                workNanos + other.workNanos,
                closeNanos + other.closeNanos,
                cpuNanos + other.cpuNanos,
                Math.max(peakRssBytes, other.peakRssBytes),
                sums);
    }

    /** Returns NaN if nothing was noted under the name. */
    public double note(String name) {
        return notes.getOrDefault(name, Double.NaN);
    }

    public double seconds() {
        return nanos / 1e9;
    }
}
