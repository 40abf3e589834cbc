package dev.millrace.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The results so far, as Markdown and as a chart. */
final class Report {
    static final String MISSING = "-";

    private final List<Standing> standings = new ArrayList<>();
    private final List<Search.Finding> findings = new ArrayList<>();
    private final List<Verdict> verdicts = new ArrayList<>();
    private final List<String> sections = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private boolean failed;

    void add(Standing standing) {
        List<String> order = Row.ALL.stream().map(Row::name).toList();
        standings.add(standing);
        standings.sort(Comparator.comparingInt(each -> order.indexOf(each.row().name())));
        double starter = standing.speed(Contender.STARTER);
        if (!Double.isNaN(starter)) {
            notes.add("`%s` through the starter: %s, which is %s%% of the bare engine."
                    .formatted(
                            standing.row().name(),
                            number(starter / 1e3, 0),
                            number(100 * starter / standing.speed(Contender.MILLRACE), 1)));
        }
        if (Double.isNaN(standing.ratio())) {
            notes.add("A row without a ratio ran on one engine, so its results were not compared with the other's.");
        } else {
            Benchmark.progress(standing.row().name() + ": " + times(standing.ratio()));
        }
    }

    void add(Search.Finding finding) {
        findings.add(finding);
        Benchmark.progress(finding.line());
    }

    void add(Verdict verdict) {
        verdicts.add(verdict);
        Benchmark.progress(verdict.line());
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
        if (!standings.isEmpty()) {
            parts.add(Standing.markdown(standings));
        }
        List<Standing> compared = compared();
        if (compared.size() > 1) {
            double mean = Standing.geometricMean(compared);
            // The target is that of all the rows.
            double margin = compared.size() == Row.ALL.size() ? mean - Standing.MEAN_TARGET : Double.NaN;
            parts.add("Geometric mean of %d ratios: **%s**. Target for all %d rows: %s."
                    .formatted(
                            compared.size(),
                            times(mean),
                            Row.ALL.size(),
                            Verdict.judged(Verdict.factor(Standing.MEAN_TARGET), margin)));
        }
        if (!findings.isEmpty()) {
            parts.add(Search.markdown(findings));
        }
        if (!verdicts.isEmpty()) {
            parts.add(Verdict.markdown(verdicts));
        }
        parts.addAll(sections);
        parts.addAll(notes);
        return String.join("\n\n", parts);
    }

    /** Writes {@code benchmark.md}, and {@code benchmark.svg} if a row has a ratio. No earlier run's chart stays. */
    void write(Path directory) {
        try {
            Files.createDirectories(directory);
            Files.writeString(directory.resolve("benchmark.md"), markdown() + "\n");
            Path chart = directory.resolve("benchmark.svg");
            if (compared().isEmpty()) {
                Files.deleteIfExists(chart);
            } else {
                Files.writeString(chart, new Chart(compared()).svg());
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot write the results to " + directory + ". Choose another --out.", e);
        }
    }

    private List<Standing> compared() {
        return standings.stream().filter(each -> !Double.isNaN(each.ratio())).toList();
    }

    static String table(List<String> lines, String... headings) {
        return line(headings) + "\n| --- |" + " ---: |".repeat(headings.length - 1) + "\n" + String.join("\n", lines);
    }

    static String line(String... cells) {
        return "| " + String.join(" | ", cells) + " |";
    }

    static String number(double value, int decimals) {
        return Double.isNaN(value) ? MISSING : String.format(Locale.ROOT, "%,." + decimals + "f", value);
    }

    static String times(double ratio) {
        return Double.isNaN(ratio) ? MISSING : number(ratio, 2) + "x";
    }

    static String percent(double share) {
        return Double.isNaN(share) ? MISSING : number(100 * share, 0) + "%";
    }
}
