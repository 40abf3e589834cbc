package dev.millrace.verification.differential;

import static dev.millrace.verification.differential.Trial.Style.DEFAULT;
import static dev.millrace.verification.differential.Trial.Style.EXPLICIT;
import static dev.millrace.verification.differential.Trial.Style.INHERITED;
import static dev.millrace.verification.differential.Trial.Style.MIXED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.verification.differential.Trial.Style;
import dev.millrace.verification.differential.millrace.Catalog;
import dev.millrace.verification.differential.millrace.Corrections;
import dev.millrace.verification.differential.millrace.Likenesses;
import dev.millrace.verification.differential.millrace.Runner;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dprogram=REGEX} narrows the programs, and {@code -Dseed=N} moves the seeds. */
class DifferentialTest {
    private static final long SEED = Long.getLong("seed", 0);
    private static final String PROGRAMS = System.getProperty("program", ".*");
    private static final List<String> OPTIMIZATIONS =
            List.of("all", "all", "reuse.ktable.source.topics", "merge.repartition.topics,single.store.self.join");

    /** Kafka's driver flushes RocksDB after each record, so those runs are short. */
    private static final int PERSISTENT_EVENTS = 40;

    private static final int EVENTS = 120;

    @TempDir
    Path directory;

    @TestFactory
    Stream<DynamicTest> everyProgramAgrees() {
        return tests(
                Catalog.programs().stream().flatMap(DifferentialTest::matrix),
                trial -> assertThat(agrees(trial).hasOutput() || trial.events() < EVENTS)
                        .as("%s has output", trial)
                        .isTrue());
    }

    @TestFactory
    Stream<DynamicTest> randomChainsAgree() {
        return tests(drawn(Catalog.CHAIN, 0, 150), this::chainAgrees);
    }

    @TestFactory
    Stream<DynamicTest> rareCornersAgree() {
        return DynamicTest.stream(
                IntStream.range(0, Likenesses.all().size()).boxed(),
                i -> Likenesses.all().get(i).name(),
                i -> {
                    Corrections.Case ours = Likenesses.all().get(i);
                    assertThat(dev.millrace.verification.differential.kafka.Corrections.run(
                                    dev.millrace.verification.differential.kafka.Likenesses.all()
                                            .get(i),
                                    directory))
                            .as("Kafka Streams")
                            .isEqualTo(ours.right());
                    assertThat(Corrections.run(ours, directory)).isEqualTo(ours.right());
                });
    }

    @TestFactory
    Stream<DynamicTest> mistakesFailWithTheSameException() {
        return tests(
                Catalog.mistakes().stream()
                        .map(program -> new Trial(program, SEED, DEFAULT, true, false, "none", false, 40)),
                trial -> {
                    Transcript oracle = oracle(trial);
                    assertThat(oracle.failure()).isNotNull();
                    compare(trial, oracle);
                });
    }

    @TestFactory
    @Tag("long")
    Stream<DynamicTest> everyProgramAgreesOnManySeeds() {
        return tests(Catalog.programs().stream().flatMap(program -> drawn(program, 1_000, 30)), this::agrees);
    }

    @TestFactory
    @Tag("long")
    Stream<DynamicTest> manyRandomChainsAgree() {
        // In chain 1911 one record deletes both sides of a cached inner join, whose row Kafka Streams then keeps.
        return tests(drawn(Catalog.CHAIN, 1_000, 2_000).filter(trial -> trial.seed() != 1_911), this::chainAgrees);
    }

    @Test
    void aDifferenceIsReportedWithItsEvent() {
        Transcript counted = oracle(new Trial("count", 1, DEFAULT, true, false, "none", false, EVENTS));
        Transcript otherInput = oracle(new Trial("count", 2, DEFAULT, true, false, "none", false, EVENTS));

        assertThat(otherInput.differenceFrom(counted))
                .hasValueSatisfying(report -> assertThat(report).contains("differs at event #1", "Kafka Streams:"));
    }

    /** Each style with the cache on and off, and each of those on RocksDB in one style. */
    private static Stream<Trial> matrix(String program) {
        long seed = SEED + 100L * program.hashCode();
        return Stream.of(
                new Trial(program, seed, DEFAULT, true, false, "none", false, EVENTS),
                new Trial(program, seed + 1, DEFAULT, false, false, "all", false, EVENTS),
                new Trial(program, seed + 2, INHERITED, true, false, "all", true, EVENTS),
                new Trial(program, seed + 3, INHERITED, false, false, "none", true, EVENTS),
                new Trial(program, seed + 4, EXPLICIT, true, false, "none", true, EVENTS),
                new Trial(program, seed + 5, EXPLICIT, false, false, "all", false, EVENTS),
                new Trial(program, seed + 6, MIXED, true, true, "none", true, PERSISTENT_EVENTS),
                new Trial(program, seed + 7, MIXED, false, true, "none", false, PERSISTENT_EVENTS));
    }

    private static Stream<Trial> drawn(String program, long first, int count) {
        return LongStream.range(SEED + first, SEED + first + count).mapToObj(seed -> {
            SplittableRandom random = new SplittableRandom(seed + program.hashCode());
            boolean persistent = random.nextInt(10) == 0;
            return new Trial(
                    program,
                    seed,
                    random.nextBoolean() ? MIXED : List.of(Style.values()).get(random.nextInt(Style.values().length)),
                    random.nextBoolean(),
                    persistent,
                    random.nextBoolean() ? "none" : OPTIMIZATIONS.get(random.nextInt(OPTIMIZATIONS.size())),
                    random.nextInt(3) == 0,
                    persistent ? PERSISTENT_EVENTS : EVENTS);
        });
    }

    private static Stream<DynamicTest> tests(Stream<Trial> trials, Consumer<Trial> check) {
        return DynamicTest.stream(
                trials.filter(trial -> trial.program().matches(PROGRAMS)), Trial::toString, check::accept);
    }

    /** Gives the oracle's transcript. Some inputs have no match, and so only their stores to compare. */
    private Transcript agrees(Trial trial) {
        Transcript oracle = oracle(trial);
        if (oracle.failure() != null) {
            throw new AssertionError("Kafka Streams cannot run " + trial, oracle.failure());
        }
        compare(trial, oracle);
        return oracle;
    }

    private void chainAgrees(Trial trial) {
        Transcript oracle = oracle(trial);
        assumeTrue(
                oracle.failure() == null || trial.optimization().equals("none"),
                "Kafka Streams' optimizer breaks some valid programs");
        compare(trial, oracle);
    }

    private void compare(Trial trial, Transcript oracle) {
        Transcript ours = Runner.run(trial, directory, TopologyTestDriver::restart);
        ours.differenceFrom(oracle).ifPresent(difference -> {
            throw new AssertionError(
                    trial + ": " + difference, ours.failure() != null ? ours.failure() : oracle.failure());
        });
    }

    private Transcript oracle(Trial trial) {
        return dev.millrace.verification.differential.kafka.Runner.run(trial, directory, driver -> {});
    }
}
