package dev.millrace.benchmarks;

import static dev.millrace.benchmarks.Contender.KAFKA;
import static dev.millrace.benchmarks.Contender.KAFKA_TUNED;
import static dev.millrace.benchmarks.Contender.MILLRACE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The results, as Markdown. A ratio is against whichever of Kafka Streams' configurations was faster. */
final class Report {
    private static final String MISSING = "-";

    private final List<String> rows = new ArrayList<>();
    private final List<Double> ratios = new ArrayList<>();
    private final List<Search.Finding> findings = new ArrayList<>();
    private final List<String> latencies = new ArrayList<>();
    private final List<String> sections = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private boolean failed;

    void add(Row row, Map<Contender, Figures> figures) {
        Figures ours = figures.get(MILLRACE);
        Figures peer = Stream.of(figures.get(KAFKA), figures.get(KAFKA_TUNED))
                .filter(Objects::nonNull)
                .max(Comparator.comparingDouble(Figures::recordsPerSecond))
                .orElse(null);
        Figures starter = figures.get(Contender.STARTER);
        if (starter != null) {
            String share = ours == null
                    ? ""
                    : ", which is %s%% of the bare engine"
                            .formatted(number(100 * starter.recordsPerSecond() / ours.recordsPerSecond(), 1));
            notes.add("`%s` through the starter: %s%s.".formatted(row.name(), thousands(starter), share));
        }
        String ratio = MISSING;
        if (ours != null && peer != null) {
            double times = ours.recordsPerSecond() / peer.recordsPerSecond();
            ratios.add(times);
            ratio = String.format(Locale.ROOT, "**%.2fx**", times);
        } else {
            notes.add("A row without a ratio ran on one engine, so its results were not compared with the other's.");
        }
        rows.add(line(
                row.name(),
                String.format(Locale.ROOT, "%,d", row.records()),
                thousands(ours),
                thousands(figures.get(KAFKA)),
                thousands(figures.get(KAFKA_TUNED)),
                ratio,
                cell(ours, Figures::cpuMicros, 2) + " / " + cell(peer, Figures::cpuMicros, 2),
                cell(ours, Figures::peakRssMib, 0) + " / " + cell(peer, Figures::peakRssMib, 0)));
    }

    void add(Contender contender, Delays.Percentiles delays) {
        latencies.add(line(
                contender == MILLRACE
                        ? "Millrace"
                        : contender.isMillrace() ? "Millrace, through the starter" : "Kafka Streams",
                number(delays.records(), 0),
                number(delays.p50Ms(), 0),
                number(delays.p99Ms(), 0),
                number(delays.maxMs(), 0)));
    }

    void add(Search.Finding finding) {
        findings.add(finding);
    }

    void add(String section) {
        sections.add(section);
    }

    void fail(String measurement, RuntimeException cause) {
        failed = true;
        notes.add("**`" + measurement + "` failed.** " + cause.getMessage());
    }

    void note(String text) {
        notes.add(text);
    }

    boolean failed() {
        return failed;
    }

    String markdown() {
        List<String> parts = new ArrayList<>();
        if (!rows.isEmpty()) {
            parts.add("Thousands of records/s. CPU and RSS are Millrace's, then those of Kafka Streams' better run.");
            parts.add(table(
                    rows,
                    "Row",
                    "Records a pass",
                    "Millrace",
                    "Kafka Streams",
                    "Kafka Streams, tuned",
                    "Ratio",
                    "CPU, microseconds a record",
                    "Peak RSS, MiB"));
        }
        if (ratios.size() > 1) {
            double mean = Math.exp(ratios.stream().mapToDouble(Math::log).sum() / ratios.size());
            parts.add("Geometric mean of %d ratios: **%sx**.".formatted(ratios.size(), number(mean, 2)));
        }
        if (!findings.isEmpty()) {
            parts.add(Search.markdown(findings));
        }
        if (!latencies.isEmpty()) {
            parts.add("Latency of a one-minute count at " + number(Latency.RECORDS_PER_SECOND, 0) + " records/s.");
            parts.add(table(latencies, "Engine", "Records", "p50, ms", "p99, ms", "Maximum, ms"));
        }
        parts.addAll(sections);
        parts.addAll(notes);
        return String.join("\n\n", parts);
    }

    static String table(List<String> lines, String... headings) {
        return line(headings) + "\n| --- |" + " ---: |".repeat(headings.length - 1) + "\n" + String.join("\n", lines);
    }

    static String line(String... cells) {
        return "| " + String.join(" | ", cells) + " |";
    }

    private static String thousands(@Nullable Figures figures) {
        return cell(figures, present -> present.recordsPerSecond() / 1_000, 0);
    }

    private static String cell(@Nullable Figures figures, ToDoubleFunction<Figures> figure, int decimals) {
        double value = figures == null ? 0 : figure.applyAsDouble(figures);
        return value == 0 ? MISSING : number(value, decimals);
    }

    static String number(double value, int decimals) {
        return Double.isNaN(value) ? MISSING : String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    static String times(double ratio) {
        return Double.isNaN(ratio) ? MISSING : number(ratio, 2) + "x";
    }
}
