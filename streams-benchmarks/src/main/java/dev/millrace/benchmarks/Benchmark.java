package dev.millrace.benchmarks;

import dev.millrace.broker.DevBroker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The entry point of {@code ./benchmark}. Progress goes to standard error, and the report to standard output. */
public final class Benchmark {
    private static final Logger LOG = LoggerFactory.getLogger(Benchmark.class);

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
            System.exit(report.failed() ? 1 : 0);
        }
    }

    static Report run(Options options) throws IOException {
        Report report = new Report();
        try (Scratch scratch = new Scratch();
                Cluster cluster = new Cluster(options.broker == null ? startBroker(scratch) : options.broker)) {
            Bench bench = new Bench(options, cluster, scratch);
            for (Row unscaled : options.rows) {
                Row row = unscaled.scaled(options.scale);
                attempt(report, row.name(), () -> report.add(row, new Throughput(bench, row).measure()));
            }
            try (Search search = new Search(bench)) {
                options.cases.forEach(each -> attempt(report, each.name(), () -> report.add(search.measure(each))));
            }
            for (Measurement measurement : options.measurements) {
                progress("Measuring " + measurement.name());
                attempt(
                        report,
                        measurement.name(),
                        () -> report.add(measurement.section().apply(bench)));
            }
            for (Contender contender : options.contenders) {
                if (options.latency && contender != Contender.KAFKA_TUNED) {
                    progress("Measuring the latency of " + contender.label());
                    attempt(report, "latency", () -> report.add(contender, new Latency(bench).measure(contender)));
                }
            }
        }
        if (!options.millraceSettings.isEmpty()) {
            report.note("Millrace did not run on its defaults: " + options.millraceSettings + ".");
        }
        report.note("Runs a figure: %d. Cores: %d. Java %s on %s."
                .formatted(
                        options.runs,
                        Runtime.getRuntime().availableProcessors(),
                        System.getProperty("java.version"),
                        System.getProperty("os.name")));
        return report;
    }

    /** Tells the user what is going on, and since when the benchmark runs. */
    static void progress(String text) {
        long seconds = ManagementFactory.getRuntimeMXBean().getUptime() / 1_000;
        System.err.printf(Locale.ROOT, "%2d:%02d  %s%n", seconds / 60, seconds % 60, text);
    }

    private static void attempt(Report report, String name, Runnable measurement) {
        try {
            measurement.run();
        } catch (RuntimeException e) {
            LOG.error("{} failed", name, e);
            report.fail(name, e);
        }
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
