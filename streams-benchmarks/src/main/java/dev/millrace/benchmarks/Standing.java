package dev.millrace.benchmarks;

import static dev.millrace.benchmarks.Report.number;

import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** A row's figures. Its ratio is against whichever of Kafka Streams' configurations was faster. */
record Standing(Row row, Map<Contender, Figures> figures) {
    static final double MEAN_TARGET = 3;

    /** Returns NaN unless both engines ran. */
    double ratio() {
        return speed(Contender.MILLRACE) / peer().recordsPerSecond();
    }

    double speed(Contender contender) {
        return of(contender).recordsPerSecond();
    }

    static double geometricMean(List<Standing> standings) {
        return Math.exp(
                standings.stream().mapToDouble(each -> Math.log(each.ratio())).sum() / standings.size());
    }

    static String markdown(List<Standing> standings) {
        return "Thousands of records a second. The ratio is against Kafka Streams' faster configuration, whose CPU and"
                + " memory follow Millrace's.\n\n"
                + Report.table(
                        standings.stream().map(Standing::line).toList(),
                        "Row",
                        "Records a pass",
                        "Millrace",
                        "Kafka Streams",
                        "Kafka Streams, tuned",
                        "Ratio",
                        "Target",
                        "Bare loop, and Millrace's share",
                        "CPU, µs a record",
                        "Peak RSS, MiB");
    }

    private String line() {
        Figures ours = of(Contender.MILLRACE);
        double bare = speed(Contender.BARE);
        return Report.line(
                row.name(),
                number((double) row.records(), 0),
                number(ours.recordsPerSecond() / 1e3, 0),
                number(speed(Contender.KAFKA) / 1e3, 0),
                number(speed(Contender.KAFKA_TUNED) / 1e3, 0),
                Double.isNaN(ratio()) ? Report.MISSING : "**" + Report.times(ratio()) + "**",
                Verdict.judged(Verdict.factor(row.target()), ratio() - row.target()),
                Double.isNaN(bare)
                        ? Report.MISSING
                        : number(bare / 1e3, 0) + ", " + Report.percent(ours.recordsPerSecond() / bare),
                number(ours.cpuMicros(), 2) + " / " + number(peer().cpuMicros(), 2),
                number(ours.peakRssMib(), 0) + " / " + number(peer().peakRssMib(), 0));
    }

    private Figures of(Contender contender) {
        return figures.getOrDefault(contender, Figures.NONE);
    }

    private Figures peer() {
        return figures.keySet().stream()
                .filter(Contender::isPeer)
                .map(this::of)
                .max(Comparator.comparingDouble(Figures::recordsPerSecond))
                .orElse(Figures.NONE);
    }
}
