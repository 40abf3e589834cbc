package dev.millrace.benchmarks;

import dev.millrace.benchmarks.Bench.Application;
import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Program;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How fast counts come back from the changelog onto an empty disk. An application counts each key once and closes. Each
 * run then starts it anew on the last records of each partition, whose counts must go on from what was restored. The
 * clock runs from building the application until it has taken those records.
 */
final class Restore {
    private static final int KEYS = 2_000_000;
    private static final int REPEATED = 100;
    private static final double TARGET = 2;

    private final Bench bench;
    private final Input input;
    private final Application application;
    private final Jvm engine;
    private long passes;

    private Restore(Bench bench, Input input, Application application, Jvm engine) {
        this.bench = bench;
        this.input = input;
        this.application = application;
        this.engine = engine;
    }

    /** RocksDB takes ascending keys much faster than others, so both orders are measured. */
    static void measure(Bench bench, Report report) {
        double scale = bench.options().scale;
        report.add(measure(bench, Input.allThenUniform(KEYS, KEYS).scaled(scale), "scrambled"));
        report.add(measure(bench, Input.distinct(KEYS).scaled(scale), "ascending"));
    }

    private static Verdict measure(Bench bench, Input input, String order) {
        bench.cluster().load(input);
        Map<Contender, Double> rates = new EnumMap<>(Contender.class);
        // Kafka Streams' configurations restore the same changelog.
        for (List<Contender> all :
                List.of(List.of(Contender.MILLRACE), List.of(Contender.KAFKA, Contender.KAFKA_TUNED))) {
            List<Contender> chosen =
                    all.stream().filter(bench.options().contenders::contains).toList();
            if (!chosen.isEmpty()) {
                try (Application application = bench.application("restore", all.get(0), Map.of());
                        Jvm engine = bench.engine("restore", all.get(0))) {
                    Restore restore = new Restore(bench, input, application, engine);
                    restore.pass(chosen.get(chosen.size() - 1), application.output(), input.records());
                    chosen.forEach(contender -> rates.put(contender, restore.medianRate(contender)));
                }
            }
        }
        return Verdict.ofRates(
                "Restore of %s counts onto an empty disk, keys %s, records a second"
                        .formatted(Report.number(input.records(), 0), order),
                rates,
                TARGET);
    }

    private double medianRate(Contender contender) {
        List<Double> rates = new ArrayList<>();
        for (int i = 0; i < bench.options().runs; i++) {
            rates.add(input.records() / seconds(contender));
        }
        return Figures.median(rates.stream().mapToDouble(Double::doubleValue));
    }

    private double seconds(Contender contender) {
        Scratch.delete(bench.scratch().path(application.id()));
        bench.cluster().rewind(application.id(), input.topic(), REPEATED);
        String output = application.output() + "-" + passes;
        bench.cluster().create(output);
        int records = REPEATED * input.partitions();
        Cost cost = pass(contender, output, records);

        List<Long> counts = new ArrayList<>();
        bench.cluster()
                .read(output, count -> counts.add(ByteBuffer.wrap(count.value()).getLong()));
        if (counts.size() != records || counts.stream().anyMatch(count -> count != passes)) {
            throw new IllegalStateException("After a restore, %s wrote %d counts of %s, rather than %d of %d"
                    .formatted(
                            contender.label(),
                            counts.size(),
                            counts.stream().distinct().toList(),
                            records,
                            passes));
        }
        double seconds = (cost.startNanos() + cost.nanos() - cost.closeNanos()) / 1e9;
        Benchmark.progress("restore          " + contender.label() + " " + Report.number(seconds, 2) + " s");
        return seconds;
    }

    private Cost pass(Contender contender, String output, long records) {
        Map<String, String> settings = new HashMap<>(application.settings());
        settings.putAll(contender.settings(Map.of()));
        passes++;
        return engine.run(new Job(Program.COUNT, List.of(input.topic()), output, records, Job.NO_LIMIT, settings));
    }
}
