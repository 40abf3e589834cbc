package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.Program;
import java.util.List;

/** Time and memory with state that is far larger than the heap's budget. */
final class Footprint {
    private static final Row ROW = Row.of(
            "footprint",
            Program.THREE_STORES,
            Input.allThenUniform(4_000_000, 4_400_000).over(16));

    private Footprint() {}

    static String measure(Bench bench) {
        Row row = ROW.scaled(bench.options().scale);
        List<String> lines = new Throughput(bench, row)
                .measureCold("-Xms512m", "-Xmx512m").entrySet().stream()
                        .map(result -> Report.line(
                                result.getKey().label(),
                                Report.number(row.records() / result.getValue().recordsPerSecond(), 1),
                                Report.number(result.getValue().peakRssMib(), 0)))
                        .toList();
        return "%s keys in 3 stores over 16 partitions, with a heap of 512 MiB.\n\n"
                        .formatted(Report.number(row.inputs().get(0).keys(), 0))
                + Report.table(lines, "Engine", "Seconds", "Peak RSS, MiB");
    }
}
