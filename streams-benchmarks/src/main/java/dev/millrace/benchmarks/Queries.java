package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Throughput.Lane;
import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Program;
import dev.millrace.benchmarks.pass.Reader;
import java.util.Map;

/** Reads of the store from another thread during {@code count}, and what they cost the count. */
final class Queries {
    private static final double TARGET = 2;
    private static final double MOST_LOSS = 0.1;

    private Queries() {}

    static void measure(Bench bench, Report report) {
        Row count = Row.named("count").scaled(bench.options().scale);
        Input input = count.inputs().get(0);
        Row queried = Row.of("queries", Program.QUERIED_COUNT, input);
        Throughput throughput = new Throughput(bench);
        Lane alone = throughput.lane(Contender.MILLRACE, count);
        Lane paced = throughput.lane(Contender.MILLRACE, Row.of("paced-queries", Program.PACED_QUERIED_COUNT, input));
        Lane flatOut = throughput.lane(Contender.MILLRACE, queried);
        Map<Contender, Lane> lanes =
                throughput.enter(queried, Contender.MILLRACE, Contender.KAFKA, Contender.KAFKA_TUNED);
        throughput.measure();
        lanes.forEach((contender, lane) -> {
            if (lane.median(run -> run.note(Reader.FOUND)) == 0) {
                throw new IllegalStateException("The reader of " + contender.label() + " found no count");
            }
        });

        report.add(Verdict.ofRates("Point reads a second, during `count`", rates(lanes, Reader.POINTS), TARGET));
        report.add(Verdict.ofRates(
                "Scans of " + Reader.RANGE + " keys a second, during `count`", rates(lanes, Reader.SCANS), TARGET));
        report.add(loss("a reader that never rests", flatOut, alone));
        report.add(loss(
                "%s point reads and %s scans a second"
                        .formatted(
                                Report.number(paced.median(run -> run.note(Reader.POINTS) / workSeconds(run)), 0),
                                Report.number(paced.median(run -> run.note(Reader.SCANS) / workSeconds(run)), 0)),
                paced,
                alone));
    }

    private static double workSeconds(Cost run) {
        return run.workNanos() / 1e9;
    }

    private static Map<Contender, Double> rates(Map<Contender, Lane> lanes, String kind) {
        return Throughput.each(lanes, lane -> lane.median(run -> run.note(kind) / run.note(kind + Reader.SECONDS)));
    }

    private static Verdict loss(String load, Lane queried, Lane alone) {
        double with = queried.figures().recordsPerSecond();
        double without = alone.figures().recordsPerSecond();
        double loss = 1 - with / without;
        return new Verdict(
                "Records a second of `count`, with " + load,
                Report.number(with, 0) + " of " + Report.number(without, 0),
                Report.MISSING,
                "loses " + Report.percent(loss),
                "under " + Report.percent(MOST_LOSS),
                MOST_LOSS - loss);
    }
}
