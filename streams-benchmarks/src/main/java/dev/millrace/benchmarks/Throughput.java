package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Bench.Application;
import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Passes;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Measures one row. The contenders take turns, run by run, so that a drift in the machine's speed meets them all. */
final class Throughput {
    private final Bench bench;
    private final Row row;
    private @Nullable Outcome first;

    private record Outcome(Contender contender, Digest digest) {}

    Throughput(Bench bench, Row row) {
        this.bench = bench;
        this.row = row;
    }

    /** @throws IllegalStateException if an engine fails, or two passes differ in their results */
    Map<Contender, Figures> measure() {
        row.inputs().forEach(bench.cluster()::load);
        Map<Contender, Jvm> engines = new EnumMap<>(Contender.class);
        Map<Contender, List<Cost>> runs = new EnumMap<>(Contender.class);
        try {
            for (Contender contender : bench.options().contenders) {
                Jvm engine = bench.engine(row.name(), contender);
                engines.put(contender, engine);
                warmUp(contender, engine);
            }
            for (int i = 0; i < bench.options().runs; i++) {
                engines.forEach((contender, engine) -> runs.computeIfAbsent(contender, key -> new ArrayList<>())
                        .add(run(contender, engine)));
            }
        } finally {
            engines.values().forEach(Jvm::close);
        }
        return medians(runs);
    }

    /** As {@link #measure}, with each run in a new JVM that has these flags and no warm-up. */
    Map<Contender, Figures> measureCold(String... flags) {
        row.inputs().forEach(bench.cluster()::load);
        Map<Contender, List<Cost>> runs = new EnumMap<>(Contender.class);
        for (int i = 0; i < bench.options().runs; i++) {
            for (Contender contender : bench.options().contenders) {
                try (Jvm engine = bench.engine(row.name(), contender, flags)) {
                    runs.computeIfAbsent(contender, key -> new ArrayList<>()).add(run(contender, engine));
                }
            }
        }
        return medians(runs);
    }

    private Map<Contender, Figures> medians(Map<Contender, List<Cost>> runs) {
        Map<Contender, Figures> medians = new EnumMap<>(Contender.class);
        runs.forEach((contender, costs) -> medians.put(contender, Figures.median(costs, row.records())));
        return medians;
    }

    private void warmUp(Contender contender, Jvm engine) {
        double leftSeconds = bench.options().warmUpSeconds;
        while (leftSeconds > 0) {
            try (Application application = bench.application(row.name(), contender, row.exactlyOnce())) {
                leftSeconds -= pass(engine, application, (long) Math.ceil(leftSeconds * 1_000))
                        .seconds();
            }
        }
    }

    private Cost run(Contender contender, Jvm engine) {
        Cost cost = Cost.NONE;
        Digest digest;
        do {
            try (Application application = bench.application(row.name(), contender, row.exactlyOnce())) {
                cost = cost.plus(pass(engine, application, Job.NO_LIMIT));
                digest = check(contender, application);
            }
        } while (cost.seconds() < bench.options().seconds);
        Figures figures = Figures.median(List.of(cost), row.records());
        System.err.printf(
                Locale.ROOT,
                "%-12s %-11s %,10.0f records/s %6.2f us CPU %5.0f MiB  %d x %.2f s (close %.2f s)  %s%n",
                row.name(),
                contender.label(),
                figures.recordsPerSecond(),
                figures.cpuMicros(),
                figures.peakRssMib(),
                cost.passes(),
                cost.seconds() / cost.passes(),
                cost.closeNanos() / 1e9 / cost.passes(),
                digest);
        return cost;
    }

    private Cost pass(Jvm engine, Application application, long limitMs) {
        Job job = application.job(row.program(), row.topics(), row.ticks(), limitMs);
        engine.send(JsonMapper.shared().writeValueAsString(job));
        return JsonMapper.shared().readValue(engine.await(Passes.ANSWER), Cost.class);
    }

    private Digest check(Contender contender, Application application) {
        row.topics().forEach(topic -> bench.cluster().requireCommitted(application.id(), topic));
        Digest.Source output = sink -> bench.cluster().read(application.output(), sink);
        Digest digest = row.program().writesTable() ? Digest.ofTable(output) : Digest.ofStream(output);
        if (digest.results() == 0) {
            throw new IllegalStateException(contender.label() + " wrote no results");
        }
        if (first == null) {
            first = new Outcome(contender, digest);
        } else if (!first.digest().equals(digest)) {
            throw new IllegalStateException("The results differ: %s wrote %s, but %s wrote %s"
                    .formatted(first.contender().label(), first.digest(), contender.label(), digest));
        }
        return digest;
    }
}
