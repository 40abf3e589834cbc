package dev.millrace.benchmarks;

import dev.millrace.benchmarks.pass.Cost;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Measures one row. The contenders take turns, run by run, so that a drift in the machine's speed meets them all. */
final class Throughput {
    private final Bench bench;
    private final Row row;
    private final Referee referee;

    Throughput(Bench bench, Row row) {
        this.bench = bench;
        this.row = row;
        referee = new Referee(bench, row);
    }

    /** @throws IllegalStateException if an engine fails, or two passes differ in their results */
    Map<Contender, Figures> measure() {
        Map<Contender, Jvm> engines = new EnumMap<>(Contender.class);
        Map<Contender, List<Cost>> runs = new EnumMap<>(Contender.class);
        try {
            for (Contender contender : bench.options().contenders) {
                Jvm engine = bench.engine(row.name(), contender);
                engines.put(contender, engine);
                referee.warmUp(contender, engine, bench.options().warmUpSeconds);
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

    private Cost run(Contender contender, Jvm engine) {
        return referee.run(contender, engine, bench.options().seconds);
    }
}
