package dev.millrace.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a crash, a new instance or a departure costs a running count. Both engines are exactly-once. */
final class Handovers {
    private static final int KEYS = 400_000;
    private static final Duration SHARE_LIMIT = Duration.ofSeconds(40);
    private static final String PAUSE = "Longest pause of a partition's output, s";

    private Handovers() {}

    static String crash(Bench bench) {
        return new Scenario("`kill -9` of the only instance, which restarts at once", 2_000_000, Map.of(), fleet -> {
                    fleet.establish("a");
                    fleet.kill("a");
                    fleet.start("a");
                    fleet.awaitOutput();
                    return List.of(fleet.traffic.longestPauseSeconds(), fleet.restored("a") / 1e3);
                })
                .report(bench, PAUSE, "Records replayed, thousands");
    }

    static String scaleOut(Bench bench) {
        return new Scenario("A second instance starts", KEYS, Map.of(), fleet -> {
                    fleet.establish("a");
                    double seconds = secondsToShare(fleet, "b");
                    fleet.awaitOutput();
                    return List.of(seconds, fleet.traffic.longestPauseSeconds());
                })
                .report(bench, "Until it runs its share, s", PAUSE);
    }

    static String scaleIn(Bench bench) {
        return new Scenario("`close()` of one of two instances", KEYS, Map.of(), fleet -> {
                    fleet.establish("a", "b");
                    fleet.stop("b");
                    fleet.awaitOutput();
                    return List.of(fleet.traffic.longestPauseSeconds());
                })
                .report(bench, PAUSE);
    }

    static String failover(Bench bench) {
        Map<String, String> standby = Map.of("num.standby.replicas", "1");
        return new Scenario(
                        "`kill -9` of one of two instances with a standby, and its return", KEYS, standby, fleet -> {
                            fleet.establish("a", "b");
                            fleet.kill("b");
                            long killed = System.nanoTime();
                            fleet.await("the group to notice", () -> fleet.members() < 2);
                            long noticed = System.nanoTime();
                            fleet.awaitOutput();
                            long resumed = fleet.traffic.resumedNanos();

                            double back = secondsToShare(fleet, "b");
                            return List.of((noticed - killed) / 1e9, (resumed - noticed) / 1e9, back);
                        })
                .report(
                        bench,
                        "Until the group notices, s",
                        "From then until output resumes, s",
                        "From its restart until it runs its share, s");
    }

    private static double secondsToShare(Fleet fleet, String newcomer) {
        long start = System.nanoTime();
        fleet.start(newcomer);
        return fleet.within(SHARE_LIMIT, fleet::isBalanced)
                ? (System.nanoTime() - start) / 1e9
                : Double.POSITIVE_INFINITY;
    }

    /** The script returns its figures, with infinity for a share that did not come within the limit. */
    private record Scenario(
            String title, int keys, Map<String, String> settings, Function<Fleet, List<Double>> script) {
        String report(Bench bench, String... headings) {
            int scaled = Math.max(100, (int) (keys * bench.options().scale));
            List<String> lines = new ArrayList<>();
            for (Contender contender : List.of(Contender.MILLRACE, Contender.KAFKA)) {
                if (bench.options().contenders.contains(contender)) {
                    List<List<Double>> runs = IntStream.range(0, bench.options().runs)
                            .mapToObj(run -> run(bench, contender, scaled))
                            .toList();
                    lines.add(Report.line(Stream.concat(
                                    Stream.of(contender.isMillrace() ? "Millrace" : "Kafka Streams"),
                                    IntStream.range(0, headings.length).mapToObj(column -> median(runs, column)))
                            .toArray(String[]::new)));
                }
            }
            return "%s: %s keys, %s records/s, exactly-once. No count repeated or skipped a number.\n\n%s"
                    .formatted(
                            title,
                            Report.number(scaled, 0),
                            Report.number(Traffic.RECORDS_PER_SECOND, 0),
                            Report.table(
                                    lines,
                                    Stream.concat(Stream.of("Engine"), Stream.of(headings))
                                            .toArray(String[]::new)));
        }

        private List<Double> run(Bench bench, Contender contender, int scaled) {
            try (Fleet fleet = new Fleet(bench, contender, scaled, settings)) {
                List<Double> figures = script.apply(fleet);
                fleet.requireExact();
                System.err.println(contender.label() + ": " + figures);
                return figures;
            }
        }

        private static String median(List<List<Double>> runs, int column) {
            double median = Figures.median(runs.stream().mapToDouble(run -> run.get(column)));
            return Double.isInfinite(median) ? "over " + SHARE_LIMIT.toSeconds() : Report.number(median, 2);
        }
    }
}
