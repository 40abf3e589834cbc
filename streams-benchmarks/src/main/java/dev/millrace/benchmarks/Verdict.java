package dev.millrace.benchmarks;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

/**
 * A further measurement's figures, set against its target.
 *
 * @param margin by how much the target is met: negative if it is missed, and NaN if a figure is lacking
 */
record Verdict(String what, String ours, String peers, String result, String target, double margin) {
    /** Of rates a second, of which Millrace's must be a multiple of Kafka Streams' best. */
    static Verdict ofRates(String what, Map<Contender, Double> rates, double target) {
        double ours = rates.getOrDefault(Contender.MILLRACE, Double.NaN);
        double peers = rates.entrySet().stream()
                .filter(rate -> rate.getKey().isPeer())
                .mapToDouble(Map.Entry::getValue)
                .max()
                .orElse(Double.NaN);
        return new Verdict(
                what,
                Report.number(ours, 0),
                Report.number(peers, 0),
                Report.times(ours / peers),
                factor(target),
                ours / peers - target);
    }

    static String factor(double target) {
        return BigDecimal.valueOf(target).stripTrailingZeros().toPlainString() + "x";
    }

    /** Returns the target, and whether it is met if that is known. */
    static String judged(String target, double margin) {
        return Double.isNaN(margin) ? target : target + (margin >= 0 ? ", met" : ", **missed**");
    }

    static String markdown(List<Verdict> verdicts) {
        return Report.table(
                verdicts.stream().map(Verdict::line).toList(),
                "Measurement",
                "Millrace",
                "Kafka Streams",
                "Result",
                "Target");
    }

    String line() {
        return Report.line(what, ours, peers, result, judged(target, margin));
    }
}
