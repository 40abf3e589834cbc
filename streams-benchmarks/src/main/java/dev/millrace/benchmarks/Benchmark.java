package dev.millrace.benchmarks;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.millrace.benchmarks.Throughput.Lane;
import dev.millrace.broker.DevBroker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The entry point of {@code ./benchmark}. Progress goes to standard error, and the report to standard output. */
public final class Benchmark {
    private static final Logger LOG = LoggerFactory.getLogger(Benchmark.class);

    /** A part of the run. If it fails, the others still run. */
    private record Step(String name, Runnable action) {}

    private Benchmark() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Options options;
        try {
            options = new Options(args);
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\n\n" + Options.USAGE);
            System.exit(2);
            return;
        }
        if (options.help) {
            System.out.print(Options.USAGE);
        } else if (options.brokerOnly) {
            try (Scratch scratch = new Scratch()) {
                System.out.println("--broker " + startBroker(scratch));
                Thread.currentThread().join();
            }
        } else {
            Report report = run(options);
            System.out.println(report.markdown());
            if (options.out != null) {
                progress("The results are in " + options.out);
            }
            System.exit(report.failed() ? 1 : 0);
        }
    }

    static Report run(Options options) throws IOException {
        Report report = new Report();
        report.note("Runs a figure: %d. The machine had %s.".formatted(options.runs, Machine.describe()));
        if (options.scale != 1) {
            report.note("Every input was scaled by " + options.scale + ".");
        }
        if (!options.millraceSettings.isEmpty()) {
            report.note("Millrace did not run on its defaults: " + options.millraceSettings + ".");
        }
        try (Scratch scratch = new Scratch();
                Cluster cluster = new Cluster(options.broker == null ? startBroker(scratch) : options.broker)) {
            Bench bench = new Bench(options, cluster, scratch);
            try (Search search = new Search(bench)) {
                run(steps(bench, search, report), report, options.out);
            }
        }
        return report;
    }

    /** Writes the report after each step, so that a run that is cut short keeps what it has. */
    private static void run(List<Step> steps, Report report, @Nullable Path out) {
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            progress("Step %d of %d: %s".formatted(i + 1, steps.size(), step.name()));
            try {
                step.action().run();
            } catch (RuntimeException e) {
                LOG.error("{} failed", step.name(), e);
                report.fail(step.name(), e);
            }
            if (out != null) {
                report.write(out);
            }
        }
    }

    private static List<Step> steps(Bench bench, Search search, Report report) {
        Options options = bench.options();
        List<Step> steps = new ArrayList<>();
        // Rows that must give the same results run together, and so can share runs.
        Map<List<?>, List<Row>> alike = options.rows.stream()
                .map(row -> row.scaled(options.scale))
                .collect(groupingBy(
                        row -> List.of(row.program().withoutAdditions(), row.inputs()), LinkedHashMap::new, toList()));
        for (List<Row> rows : alike.values()) {
            steps.add(
                    new Step(rows.stream().map(Row::name).collect(joining(", ")), () -> measure(bench, rows, report)));
        }
        for (Measurement measurement : options.measurements) {
            steps.add(new Step(measurement.name(), () -> measurement.action().accept(bench, report)));
        }
        for (Case each : options.cases) {
            steps.add(new Step(each.name(), () -> report.add(search.measure(each))));
        }
        return steps;
    }

    private static void measure(Bench bench, List<Row> rows, Report report) {
        Throughput throughput = new Throughput(bench);
        Map<Row, Map<Contender, Lane>> lanes = new LinkedHashMap<>();
        rows.forEach(row -> lanes.put(row, throughput.enter(row, Contender.values())));
        throughput.measure();
        lanes.forEach((row, entered) -> report.add(new Standing(row, Throughput.each(entered, Lane::figures))));
    }

    /** Tells the user what is going on, and since when the benchmark runs. */
    static void progress(String text) {
        long seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1_000;
        System.err.printf(Locale.ROOT, "%2d:%02d  %s%n", seconds / 60, seconds % 60, text);
    }

    private static String startBroker(Scratch scratch) {
        List<String> arguments = List.of(
                "--data-dir",
                scratch.path("broker").toString(),
                // A pass's topics leave the page cache before the next pass.
                "log.segment.delete.delay.ms=0",
                // The input's event times are fixed, and so long past that retention would delete live changelogs.
                "log.initial.task.delay.ms=0",
                "log.retention.check.interval.ms=" + Integer.MAX_VALUE);
        return scratch.start("the broker", List.of(), DevBroker.class.getName(), arguments)
                .await("Dev broker ready at ");
    }
}
