package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Throughput.Lane;
import dev.millrace.benchmarks.pass.Program;
import java.util.List;
import java.util.Map;

/** Time and memory with state that is far larger than the heap's budget. */
final class Footprint {
    private static final Row ROW = Row.of(
            "footprint",
            Program.THREE_STORES,
            Input.allThenUniform(4_000_000, 4_400_000).over(16));

    private static final double SMALL_HEAP_TARGET = 2;

    private Footprint() {}

    static String measure(Bench bench) {
        Row row = ROW.scaled(bench.options().scale);
        Throughput throughput = new Throughput(bench, "-Xms512m", "-Xmx512m");
        Map<Contender, Lane> lanes = throughput.enter(row, Contender.values());
        throughput.measureCold();
        List<String> lines = lanes.values().stream()
                .map(lane -> Report.line(
                        lane.contender().label(),
                        Report.number(row.records() / lane.figures().recordsPerSecond(), 1),
                        Report.number(lane.figures().peakRssMib(), 0)))
                .toList();
        return "%s keys in 3 stores over 16 partitions, with a heap of 512 MiB.\n\n"
                        .formatted(Report.number(row.inputs().get(0).keys(), 0))
                + Report.table(lines, "Engine", "Seconds", "Peak RSS, MiB");
    }

    /** Kafka Streams runs on its defaults only, since the tuned cache alone would take four fifths of this heap. */
    static void smallHeap(Bench bench, Report report) {
        Throughput throughput = new Throughput(bench, "-Xms160m", "-Xmx160m", "-XX:+ExitOnOutOfMemoryError");
        Map<Contender, Lane> lanes = throughput.enter(
                Row.named("count-wide").scaled(bench.options().scale), Contender.MILLRACE, Contender.KAFKA);
        throughput.measure();
        report.add(Verdict.ofRates(
                "`count-wide` with `-Xmx160m`, records a second",
                Throughput.each(lanes, lane -> lane.figures().recordsPerSecond()),
                SMALL_HEAP_TARGET));
    }
}
