package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Bench.Application;
import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Has engines run passes, and refuses one whose results are not those of the first pass over the same input. */
final class Referee {
    /** No pass is sized to take nearly this long, so one that does is cut short and fails. */
    private static final long LIMIT_MS = 600_000;

    private final Bench bench;
    private final Map<List<Input>, Outcome> firsts = new HashMap<>();

    private record Outcome(Contender contender, Digest digest) {}

    Referee(Bench bench) {
        this.bench = bench;
    }

    /** Returns how many results the row's passes wrote. */
    long results(Row row) {
        return Objects.requireNonNull(firsts.get(row.inputs())).digest().results();
    }

    /** Keeps the engine at work for this long. The last pass is cut short, and none is checked. */
    void warmUp(Contender contender, Row row, Jvm engine, double seconds) {
        double leftSeconds = seconds;
        while (leftSeconds > 0) {
            try (Application application = bench.application(row.name(), contender, row.settings())) {
                leftSeconds -= pass(row, engine, application, (long) Math.ceil(leftSeconds * 1_000))
                        .seconds();
            }
        }
    }

    /**
     * Repeats a pass until this much time is measured.
     *
     * @throws IllegalStateException if the engine fails, or its results differ
     */
    Cost run(Contender contender, Row row, Jvm engine, double seconds) {
        Cost cost = Cost.NONE;
        Digest digest;
        do {
            try (Application application = bench.application(row.name(), contender, row.settings())) {
                cost = cost.plus(pass(row, engine, application, LIMIT_MS));
                digest = check(contender, row, application);
            }
        } while (cost.seconds() < seconds);
        Figures figures = Figures.median(List.of(cost), row.records());
        Benchmark.progress(String.format(
                Locale.ROOT,
                "%-16s %-11s %,10.0f records/s %6.2f us CPU %5.0f MiB  %d x %.2f s (close %.2f s, start %.2f s)  %s",
                row.name(),
                contender.label(),
                figures.recordsPerSecond(),
                figures.cpuMicros(),
                figures.peakRssMib(),
                cost.passes(),
                cost.seconds() / cost.passes(),
                cost.closeNanos() / 1e9 / cost.passes(),
                cost.startNanos() / 1e9 / cost.passes(),
                digest));
        return cost;
    }

    private Cost pass(Row row, Jvm engine, Application application, long limitMs) {
        row.inputs().forEach(bench.cluster()::load);
        return engine.run(application.job(row.program(), row.topics(), row.ticks(), limitMs));
    }

    private Digest check(Contender contender, Row row, Application application) {
        row.committedTopics().forEach(topic -> bench.cluster().requireCommitted(application.id(), topic));
        // Kafka Streams emits unmatched records by the wall clock, so how many are out at the end is a matter of luck.
        boolean matchesOnly = row.program() == Program.OUTER_JOIN;
        Digest.Source output = sink -> bench.cluster().read(application.output(), result -> {
            if (!matchesOnly || result.value()[0] != Program.UNMATCHED) {
                sink.accept(result);
            }
        });
        Digest digest = row.program().writesTable() ? Digest.ofTable(output) : Digest.ofStream(output);
        if (digest.results() == 0) {
            throw new IllegalStateException(contender.label() + " wrote no results");
        }
        Outcome first = firsts.computeIfAbsent(row.inputs(), inputs -> new Outcome(contender, digest));
        if (!first.digest().equals(digest)) {
            throw new IllegalStateException("The results differ: %s wrote %s, but %s wrote %s"
                    .formatted(first.contender().label(), first.digest(), contender.label(), digest));
        }
        return digest;
    }
}
