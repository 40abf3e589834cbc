package dev.millrace.benchmarks;

import static dev.millrace.benchmarks.Report.number;

import dev.millrace.benchmarks.pass.Cost;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Looks for weak spots: it gives each case one pass at each size, on Millrace and on one configuration of Kafka Streams.
 * An engine keeps its JVM from case to case, so a short warm-up is enough.
 */
final class Search implements AutoCloseable {
    /** A ratio under this is marked. */
    private static final double WEAK = 1.5;

    /** A record's cost counts as growing from this factor on. Single passes differ by less. */
    private static final double GROWTH = 1.3;

    /** The share of a row's warm-up that a case gets in a JVM that is warm already. */
    private static final double WARM_UP_SHARE = 0.125;

    private final Bench bench;
    private final Contender peer;
    private final Map<Contender, Jvm> engines = new EnumMap<>(Contender.class);

    /** Microseconds a record at one size. The peer's are NaN if it did not run. */
    record Times(long records, double ours, double peers, double oursGrowing) {
        double ratio() {
            return peers / ours;
        }
    }

    record Finding(String name, Times small, Times large) {
        String line() {
            double growth = large.oursGrowing() / small.oursGrowing();
            return Report.line(
                    name,
                    number((double) large.records(), 0),
                    number(small.ours(), 2) + " / " + number(small.peers(), 2),
                    number(large.ours(), 2) + " / " + number(large.peers(), 2),
                    marked(small.ratio(), small.ratio() < WEAK),
                    marked(large.ratio(), large.ratio() < WEAK),
                    (growth < GROWTH ? "no, " : "**yes**, ") + Report.times(growth));
        }

        private static String marked(double ratio, boolean weak) {
            return weak ? "**" + Report.times(ratio) + "**" : Report.times(ratio);
        }
    }

    Search(Bench bench) {
        this.bench = bench;
        peer = bench.options().contenders.contains(Contender.KAFKA_TUNED) ? Contender.KAFKA_TUNED : Contender.KAFKA;
    }

    Finding measure(Case each) {
        try {
            Row large = each.large().scaled(bench.options().scale);
            Referee referee = new Referee(bench);
            for (Contender contender : List.of(Contender.MILLRACE, peer)) {
                if (bench.options().contenders.contains(contender)) {
                    double share = engines.containsKey(contender) ? WARM_UP_SHARE : 3 * WARM_UP_SHARE;
                    Jvm engine = engines.computeIfAbsent(contender, absent -> bench.engine("search", contender));
                    referee.warmUp(contender, large, engine, share * bench.options().warmUpSeconds);
                }
            }
            // The small size comes last, so that no work of the JIT compiler's hides a growth.
            Times atLarge = time(referee, large, each);
            Row small = each.small().scaled(bench.options().scale);
            return new Finding(each.name(), time(referee, small, each), atLarge);
        } catch (RuntimeException e) {
            // An engine may have ended.
            close();
            throw e;
        }
    }

    private Times time(Referee referee, Row row, Case each) {
        Map<Contender, Cost> costs = new EnumMap<>(Contender.class);
        engines.forEach((contender, engine) -> costs.put(contender, referee.run(contender, row, engine, 0)));
        return new Times(
                row.records(),
                micros(costs.get(Contender.MILLRACE), each.nanos(), row),
                micros(costs.get(peer), each.nanos(), row),
                micros(costs.get(Contender.MILLRACE), each.growing(), row));
    }

    private static double micros(@Nullable Cost cost, ToLongFunction<Cost> part, Row row) {
        return cost == null ? Double.NaN : part.applyAsLong(cost) / 1e3 / row.records();
    }

    static String markdown(List<Finding> findings) {
        return "The wider search, in single passes at a tenth of the size and at the whole. Times are microseconds a"
                + " record, Millrace's and then Kafka Streams'. A ratio under " + WEAK + "x is bold. The"
                + " growth is that of Millrace's time from the first record to the last.\n\n"
                + Report.table(
                        findings.stream().map(Finding::line).toList(),
                        "Case",
                        "Records",
                        "Time, tenth",
                        "Time, whole",
                        "Ratio, tenth",
                        "Ratio, whole",
                        "Our cost grows");
    }

    @Override
    public void close() {
        engines.values().forEach(Jvm::close);
        engines.clear();
    }
}
