package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.millrace.benchmarks.Throughput.Lane;
import dev.millrace.benchmarks.pass.Cost;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchmarkTest {
    private static final String TINY = " --scale 0.002 --runs 1 --seconds 0 --jvm -XX:TieredStopAtLevel=1";

    @Test
    void everyContenderAgreesOnATinyInput(@TempDir Path out) throws IOException {
        Report report = run("tumbling --engines millrace,kafka-tuned,bare --warm-up 0 --out " + out + TINY);

        assertThat(report.failed()).as(report.markdown()).isFalse();
        assertThat(report.markdown()).containsPattern("\\| tumbling \\| 8,000 \\|.*, [\\d,]+% \\|");
        assertThat(out.resolve("benchmark.md")).content(UTF_8).isEqualTo(report.markdown() + "\n");
        assertThat(out.resolve("benchmark.svg")).content().contains(">tumbling<");
    }

    @Test
    void latencyIsJudgedOnceEveryRecordHasShown() throws IOException {
        Report report = run("latency --engines millrace --latency-seconds 1 --warm-up 0" + TINY);

        assertThat(report.markdown()).containsPattern("one-minute count.*\\d / [\\d,]+ \\| - / - .* p99 300 ms, ");
    }

    @Test
    @Tag("long")
    void everyRowAndFurtherMeasurementRunsOnEveryContender() throws IOException {
        Report report = run("--warm-up 0.1 --latency-seconds 1" + TINY);

        assertThat(report.failed()).as(report.markdown()).isFalse();
        assertThat(report.markdown()).contains("Geometric mean of " + Row.ALL.size(), "| Restore of 4,000 counts");
    }

    @Test
    @Tag("long")
    void aFailedRowDoesNotEndTheRun() throws IOException {
        Report report = run("filter assignment --engines millrace --set num.stream.threads=none --warm-up 0" + TINY);

        assertThat(report.failed()).isTrue();
        assertThat(report.markdown()).contains("**`filter` failed.**", "tasks").doesNotContain("`assignment` failed");
    }

    @Test
    @Tag("long")
    void theStarterGivesTheBareEnginesResults() throws IOException {
        Report report = run("tumbling --engines millrace,starter --warm-up 0" + TINY);

        assertThat(report.failed()).as(report.markdown()).isFalse();
        assertThat(report.markdown()).contains("% of the bare engine");
    }

    @Test
    @Tag("long")
    void bothEnginesAgreeOnEveryCaseOfTheSearch() throws IOException {
        Report report = run("search --warm-up 0" + TINY + " --scale 0.05");

        assertThat(report.failed()).as(report.markdown()).isFalse();
        Case.ALL.forEach(each -> assertThat(report.markdown()).contains("| " + each.name() + " |"));
    }

    @Test
    void theSearchMarksAWeakRatioAndAGrowingCost() {
        Search.Times small = new Search.Times(100, 4, 12, 2);

        assertThat(new Search.Finding("a", small, new Search.Times(1_000, 5, 6, 4)).line())
                .endsWith("| 3.00x | **1.20x** | **yes**, 2.00x |");
        assertThat(new Search.Finding("a", small, new Search.Times(1_000, 3, 6, 2)).line())
                .endsWith("| 3.00x | 2.00x | no, 1.00x |");
    }

    @Test
    void theRatioIsAgainstThePeersBetterRun() {
        Report report = new Report();
        report.add(new Standing(
                Row.named("count"),
                Map.of(
                        Contender.MILLRACE, new Figures(900_000, 1, 100),
                        Contender.KAFKA, new Figures(300_000, 4, 200),
                        Contender.KAFKA_TUNED, new Figures(200_000, 5, 300),
                        Contender.BARE, new Figures(1_200_000, 1, 50))));

        assertThat(report.markdown())
                .contains("| 900 | 300 | 200 | **3.00x** | 3.5x, **missed** | 1,200, 75% | 1.00 / 4.00 | 100 / 200 |");
    }

    @Test
    void theMeanIsGeometricAndLeavesOutARowWithoutARatio() {
        Report report = new Report();
        Figures peer = new Figures(1, 1, 1);
        report.add(new Standing(
                Row.named("filter"), Map.of(Contender.MILLRACE, new Figures(2, 1, 1), Contender.KAFKA, peer)));
        report.add(new Standing(
                Row.named("count"), Map.of(Contender.MILLRACE, new Figures(8, 1, 1), Contender.KAFKA, peer)));
        report.add(new Standing(Row.named("rekey"), Map.of(Contender.KAFKA, peer)));

        assertThat(report.markdown()).contains("Geometric mean of 2 ratios: **4.00x**. Target for all 14 rows: 3x.");
    }

    @Test
    void aVerdictIsAgainstThePeersBetterRunAndNeedsBothEngines() {
        Map<Contender, Double> rates =
                Map.of(Contender.MILLRACE, 8.0, Contender.KAFKA, 2.0, Contender.KAFKA_TUNED, 4.0);

        assertThat(Verdict.ofRates("a", rates, 2).line()).isEqualTo("| a | 8 | 4 | 2.00x | 2x, met |");
        assertThat(Verdict.ofRates("a", rates, 2.5).line()).endsWith("| 2.5x, **missed** |");
        assertThat(Verdict.ofRates("a", Map.of(Contender.MILLRACE, 8.0), 2).line())
                .endsWith("| - | - | 2x |");
    }

    @Test
    void rowsShareOnlyTheVerySameWork() {
        Throughput throughput = new Throughput(new Bench(new Options(), null, null));
        BiFunction<Contender, String, Lane> lane = (contender, row) -> throughput.lane(contender, Row.named(row));

        assertThat(lane.apply(Contender.KAFKA, "hopping-live")).isSameAs(lane.apply(Contender.KAFKA, "hopping-json"));
        assertThat(lane.apply(Contender.MILLRACE, "count-eos")).isSameAs(lane.apply(Contender.MILLRACE, "count"));
        assertThat(lane.apply(Contender.KAFKA, "count-eos")).isNotSameAs(lane.apply(Contender.KAFKA, "count"));
        assertThat(lane.apply(Contender.MILLRACE, "hopping-live"))
                .isNotSameAs(lane.apply(Contender.MILLRACE, "hopping-json"));
    }

    @Test
    void aFigureIsTheMedianOfItsRunsOverAllTheirPasses() {
        long second = 1_000_000_000;
        List<Cost> runs = List.of(
                new Cost(1, 0, 10 * second, 0, 0, second, 1 << 20, Map.of()),
                new Cost(4, 0, 5 * second, 0, 0, second, 9 << 20, Map.of()),
                new Cost(2, 0, 5 * second, 0, 0, second, 2 << 20, Map.of()));

        assertThat(Figures.median(runs, 1_000)).isEqualTo(new Figures(400, 500, 2));
    }

    @Test
    void aStreamsDigestSeesEveryRecordButNotTheirOrder() {
        Digest digest = Digest.ofStream(output("a1", "b2"));

        assertThat(Digest.ofStream(output("b2", "a1"))).isEqualTo(digest);
        assertThat(Digest.ofStream(output("a2", "b1"))).isNotEqualTo(digest);
        assertThat(Digest.ofStream(output("a1", "b2", "b2"))).isNotEqualTo(digest);
    }

    @Test
    void aTablesDigestSeesEachKeysLastValue() {
        Digest digest = Digest.ofTable(output("a2", "b1"));

        assertThat(Digest.ofTable(output("a1", "b1", "a2"))).isEqualTo(digest);
        assertThat(Digest.ofTable(output("a2", "b1", "a1"))).isNotEqualTo(digest);
    }

    @Test
    void aRecordsLatencyEndsAtTheFirstCountThatIncludesIt() {
        ByteBuffer key = ByteBuffer.wrap(new byte[] {1});
        Delays delays = new Delays();
        delays.sent(key, 0, false);
        delays.sent(key, 1_000_000, true);
        delays.sent(key, 2_000_000, true);
        delays.sent(key, 3_000_000, true);

        delays.seen(key, 3, 10_000_000);
        assertThat(delays.waiting()).isOne();
        delays.seen(key, 4, 50_000_000);

        assertThatIllegalStateException().isThrownBy(() -> delays.seen(key, 5, 60_000_000));
        assertThat(delays.percentiles()).isEqualTo(new Delays.Percentiles(3, 9, 47, 47));
    }

    @Test
    void aBadArgumentIsNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Options("cuont"))
                .withMessageContaining("cuont");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Options("--runs", "0"))
                .withMessageContaining("--runs is \"0\"");
    }

    private static Report run(String arguments) throws IOException {
        return Benchmark.run(new Options(arguments.split(" ")));
    }

    /** Each record is a letter, its key, and then its value. */
    private static Digest.Source output(String... records) {
        return sink -> List.of(records)
                .forEach(record -> sink.accept(new ConsumerRecord<>(
                        "output",
                        0,
                        0,
                        record.substring(0, 1).getBytes(UTF_8),
                        record.substring(1).getBytes(UTF_8))));
    }
}
