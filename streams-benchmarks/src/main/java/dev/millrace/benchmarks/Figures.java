package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.Cost;
import java.util.List;
import java.util.stream.DoubleStream;

/** What is reported of a contender on a row. */
record Figures(double recordsPerSecond, double cpuMicros, double peakRssMib) {
    /** Of a contender that did not run. */
    static final Figures NONE = new Figures(Double.NaN, Double.NaN, Double.NaN);

    /** Returns each figure's median over runs whose passes read this many records each. */
    static Figures median(List<Cost> runs, long records) {
        return new Figures(
                median(runs.stream().mapToDouble(run -> records * run.passes() / run.seconds())),
                median(runs.stream().mapToDouble(run -> run.cpuNanos() / 1e3 / (records * run.passes()))),
                median(runs.stream()
                        .mapToDouble(run ->
                                run.peakRssBytes() == 0 ? Double.NaN : run.peakRssBytes() / (double) (1 << 20))));
    }

    static double median(DoubleStream figures) {
        double[] sorted = figures.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
