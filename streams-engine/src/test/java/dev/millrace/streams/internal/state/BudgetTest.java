package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory stays within its budgets, and a restart's replay within bounds. */
class BudgetTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void theHeapBudgetHolds(Strain.Shape shape) {
        long budget = shape == Strain.Shape.LARGE_VALUES ? 8 << 20 : 1 << 20;
        new Strain(directory, budget, 5 * budget, 20).run(shape);
    }

    @Tag("long")
    @ParameterizedTest
    @EnumSource
    void bothBudgetsHoldInASmallHeap(Strain.Shape shape) throws Exception {
        Child.run(List.of(), List.of("-Xmx48m", "-XX:+UseG1GC"), Strain.class, shape, directory);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatTheOnlyCopySpilledCountsOnlyIfItsCommitDid(boolean succeeded) {
        try (Rig rig = new Rig(
                        directory,
                        100_000,
                        Stores.keyValueStoreBuilder(
                                        Stores.persistentKeyValueStore("s"), Serdes.Integer(), Serdes.Integer())
                                .withLoggingDisabled())
                .start()) {
            KeyValueStore<Integer, Integer> store = rig.store("s");
            IntStream.range(0, 1_000).forEach(i -> store.put(i, 0));
            rig.commit();
            store.delete(0);
            IntStream.range(0, 8_000).forEach(i -> store.put(500 + i % 4_000, i));
            assertThat(rig.spills).isGreaterThan(1);
            rig.prepare();
            if (succeeded) {
                rig.commitOnBroker();
            }
            rig.kill();
            assertThat(Model.drain(rig.start()
                            .<KeyValueStore<Integer, Integer>>store("s")
                            .all()))
                    .isEqualTo(IntStream.range(succeeded ? 1 : 0, succeeded ? 4_500 : 1_000)
                            .mapToObj(key -> key + "=" + (succeeded && key >= 500 ? key + 3_500 : 0))
                            .toList());
        }
    }

    @Test
    void aSessionThatKeepsGrowingOnDiskLeavesNoTombstonesToScan() {
        try (Rig rig = new Rig(
                        directory,
                        1 << 30,
                        Stores.sessionStoreBuilder(
                                Stores.persistentSessionStore("s", Duration.ofDays(1)), Hex.SERDE, Hex.SERDE))
                .start()) {
            grow(rig, 0, 1);
            rig.state.close();
            grow(rig.start(), 1, 1_000);
            assertThat(rig.log("s").committed).hasSize(3);
        }
    }

    @Test
    void aCrashReplaysUnderAThirdOfTwoMillionKeys() {
        try (Rig rig = new Rig(
                directory,
                1 << 30,
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("s"), Serdes.Integer(), Serdes.Long()))) {
            rig.forgetful = true;
            KeyValueStore<Integer, Long> store = rig.start().store("s");
            for (int key = 1; key <= 2_000_000; key++) {
                store.put(key, 1L);
                if (key % 100_000 == 0) {
                    rig.commit();
                    rig.state.finishWrites();
                }
            }
            rig.kill();
            rig.restore(0);
            assertThat(rig.log("s").end - rig.state.changelogs().get(0).position())
                    .isLessThan(2_000_000 / 3);
        }
    }

    private static void grow(Rig rig, long from, long to) {
        SessionTable<String, String> table = new SessionTable<>(rig.store("s"));
        byte[] key = table.serialize("01");
        for (long end = from; end < to; end++) {
            for (Found<String> old : table.find(key, 0, end)) {
                table.set("01", key, old.start(), old.end(), null, old.value(), end, InFlight.NO_HEADERS);
            }
            table.set("01", key, 0, end, "aa", null, end, InFlight.NO_HEADERS);
        }
        rig.commit();
    }
}
