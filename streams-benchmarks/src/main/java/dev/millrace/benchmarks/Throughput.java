package dev.millrace.benchmarks;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Program;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * Measures contenders on rows, side by side. They take turns, run by run, so that a drift in the machine's speed meets
 * them all. Rows that ask the very same work of a contender share its runs.
 */
final class Throughput {
    private final Bench bench;
    private final String[] flags;
    private final Referee referee;
    private final Map<Work, Lane> lanes = new LinkedHashMap<>();

    private record Work(Contender contender, Program program, Map<String, String> settings, List<Input> inputs) {}

    /** A contender on a row, and its runs so far. */
    record Lane(Contender contender, Row row, List<Cost> runs) {
        Figures figures() {
            return Figures.median(runs, row.records());
        }

        double median(ToDoubleFunction<Cost> figure) {
            return Figures.median(runs.stream().mapToDouble(figure));
        }
    }

    /** The flags are for each engine's JVM. */
    Throughput(Bench bench, String... flags) {
        this.bench = bench;
        this.flags = flags;
        referee = new Referee(bench);
    }

    /** Enters each of these that the command line has chosen and that can run the row. */
    Map<Contender, Lane> enter(Row row, Contender... contenders) {
        Map<Contender, Lane> entered = new EnumMap<>(Contender.class);
        for (Contender contender : contenders) {
            if (bench.options().contenders.contains(contender) && (contender != Contender.BARE || row.hasBareLoop())) {
                entered.put(contender, lane(contender, row));
            }
        }
        return entered;
    }

    /** Enters the contender. */
    Lane lane(Contender contender, Row row) {
        Program program = contender.isMillrace() ? row.program() : row.program().withoutAdditions();
        return lanes.computeIfAbsent(
                new Work(contender, program, contender.settings(row.settings()), row.inputs()),
                work -> new Lane(contender, row, new ArrayList<>()));
    }

    /** @throws IllegalStateException if an engine fails, or two passes over one input differ in their results */
    void measure() {
        // Kafka Streams' two configurations run the same code, so they share a JVM and its warm-up.
        Map<List<?>, List<Lane>> byJvm = lanes.values().stream()
                .collect(groupingBy(
                        lane -> List.of(lane.contender().mainClass(), lane.row()), LinkedHashMap::new, toList()));
        Map<Jvm, List<Lane>> engines = new LinkedHashMap<>();
        try {
            for (List<Lane> sharing : byJvm.values()) {
                Jvm engine = start(sharing.get(0));
                engines.put(engine, sharing);
                double seconds =
                        bench.options().warmUpSeconds * sharing.get(0).row().warmUps() / sharing.size();
                sharing.forEach(lane -> referee.warmUp(lane.contender(), lane.row(), engine, seconds));
            }
            for (int i = 0; i < bench.options().runs; i++) {
                engines.forEach((engine, sharing) -> sharing.forEach(lane -> run(lane, engine)));
            }
        } finally {
            engines.keySet().forEach(Jvm::close);
        }
    }

    /** As {@link #measure}, with each run in a new JVM that has no warm-up. */
    void measureCold() {
        for (int i = 0; i < bench.options().runs; i++) {
            for (Lane lane : lanes.values()) {
                try (Jvm engine = start(lane)) {
                    run(lane, engine);
                }
            }
        }
    }

    /** Returns the figure of each lane. */
    static <T> Map<Contender, T> each(Map<Contender, Lane> lanes, Function<Lane, T> figure) {
        Map<Contender, T> figures = new EnumMap<>(Contender.class);
        lanes.forEach((contender, lane) -> figures.put(contender, figure.apply(lane)));
        return figures;
    }

    private Jvm start(Lane lane) {
        return bench.engine(lane.row().name(), lane.contender(), flags);
    }

    private void run(Lane lane, Jvm engine) {
        lane.runs().add(referee.run(lane.contender(), lane.row(), engine, bench.options().seconds));
    }
}
