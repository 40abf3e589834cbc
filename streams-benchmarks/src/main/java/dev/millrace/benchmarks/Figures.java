package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.Cost;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** What is reported of a contender on a row. */
record Figures(double recordsPerSecond, double cpuMicros, double peakRssMib) {
    static Figures of(Cost run, long records) {
        return median(List.of(run), records);
    }

    /** Returns each figure's median over runs whose passes read this many records each. */
    static Figures median(List<Cost> runs, long records) {
        return new Figures(
                median(runs, run -> records * run.passes() / run.seconds()),
                median(runs, run -> run.cpuNanos() / 1e3 / (records * run.passes())),
                median(runs, run -> run.peakRssBytes() / (double) (1 << 20)));
    }

    private static double median(List<Cost> runs, ToDoubleFunction<Cost> figure) {
        double[] sorted = runs.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
