package dev.millrace.benchmarks;

import static dev.millrace.benchmarks.Report.number;

import dev.millrace.benchmarks.Throughput.Lane;
import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Program;
import dev.millrace.benchmarks.pass.Usage;
import dev.millrace.benchmarks.pass.View;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A count of ever new keys with a time to live of a minute, which only Millrace has. */
final class Expiry {
    private static final Input INPUT = Input.distinct(10_000_000);
    private static final long LIVE_KEYS = 60_000L * View.PER_MILLISECOND;
    private static final double LEAST_SHARE = 0.8;

    /** Use counts as flat if its peak in the input's second half is at most this multiple of that in the first. */
    private static final double FLAT = 1.25;

    private Expiry() {}

    static void measure(Bench bench, Report report) {
        Input input = INPUT.scaled(bench.options().scale);
        String keys = number(input.records(), 0) + " keys with a time to live";
        Cost watched = watch(bench, input);
        double[] heap = series(watched, Usage.HEAP);
        double[] disk = series(watched, Usage.DISK);
        report.add(flatness("Peak heap after GC in each half of " + keys + ", MiB", heap));
        report.add(flatness("Peak disk, likewise", disk));
        report.add(Report.table(
                List.of(line("Heap after GC, MiB", heap), line("Disk, MiB", disk)),
                Stream.concat(
                                Stream.of("Of " + keys),
                                IntStream.rangeClosed(1, Usage.SAMPLES)
                                        .mapToObj(i -> Report.percent(i / (double) Usage.SAMPLES)))
                        .toArray(String[]::new)));

        Throughput throughput = new Throughput(bench);
        Lane expiring = throughput.lane(Contender.MILLRACE, Row.of("expiry", Program.EXPIRING_COUNT, input));
        Lane wide = throughput.lane(Contender.MILLRACE, Row.named("count-wide").scaled(bench.options().scale));
        throughput.measure();
        double speed = expiring.figures().recordsPerSecond();
        double share = speed / wide.figures().recordsPerSecond();
        report.add(new Verdict(
                "Records a second, counting " + keys,
                number(speed, 0),
                Report.MISSING,
                Report.percent(share) + " of `count-wide`",
                Report.percent(LEAST_SHARE),
                share - LEAST_SHARE));
    }

    /** Runs a pass that stops to sample its use, and fails unless just the last minute's keys are left in its output. */
    private static Cost watch(Bench bench, Input input) {
        Row row = Row.of("expiry-usage", Program.WATCHED_EXPIRING_COUNT, input);
        Referee referee = new Referee(bench);
        try (Jvm engine = bench.engine(row.name(), Contender.MILLRACE)) {
            Cost cost = referee.run(Contender.MILLRACE, row, engine, 0);
            long left = referee.results(row);
            long expected = Math.min(input.records(), LIVE_KEYS);
            // Each partition has a time of its own, a few milliseconds from the others'.
            if (Math.abs(left - expected) > 10 * View.PER_MILLISECOND) {
                throw new IllegalStateException(left + " keys are left, rather than the last minute's " + expected);
            }
            return cost;
        }
    }

    private static double[] series(Cost cost, String kind) {
        return IntStream.rangeClosed(1, Usage.SAMPLES)
                .mapToDouble(i -> cost.note(kind + i))
                .toArray();
    }

    private static Verdict flatness(String what, double[] mib) {
        double first = Arrays.stream(mib, 0, mib.length / 2).max().orElseThrow();
        double second = Arrays.stream(mib, mib.length / 2, mib.length).max().orElseThrow();
        return new Verdict(
                what,
                number(first, 0) + ", " + number(second, 0),
                Report.MISSING,
                Report.times(second / first),
                "at most " + Verdict.factor(FLAT),
                FLAT - second / first);
    }

    private static String line(String name, double[] mib) {
        return Report.line(Stream.concat(Stream.of(name), Arrays.stream(mib).mapToObj(each -> number(each, 0)))
                .toArray(String[]::new));
    }
}
