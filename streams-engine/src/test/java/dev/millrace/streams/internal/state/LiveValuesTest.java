package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Live values give the results of copied ones, with fewer calls of the serde. */
class LiveValuesTest {
    @TempDir
    Path directory;

    private int calls;

    private final Serde<StringBuilder> text = Serdes.serdeFrom(
            (topic, value) -> {
                calls++;
                if (value.indexOf("!") >= 0) {
                    throw new IllegalArgumentException();
                }
                return value.toString().getBytes(StandardCharsets.UTF_8);
            },
            (topic, bytes) -> {
                calls++;
                return new StringBuilder(new String(bytes, StandardCharsets.UTF_8));
            });

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3})
    void whatIsReadEmittedAndLoggedIsTheSame(long seed) {
        assertThat(history(seed, true)).hasSizeGreaterThan(500).isEqualTo(history(seed, false));
    }

    @Test
    void aKeyIsSerializedOnceACommitAndQueriesSeeItThen() {
        try (Rig rig = rig(1 << 30, true)) {
            Table<String, StringBuilder> table = new Table<>(rig.store("s"));
            KeyValueStore<String, ValueAndTimestamp<StringBuilder>> store = rig.store("s");
            for (int i = 0; i < 100; i++) {
                rig.record(i);
                append(table.row("01"), "a", i);
            }
            assertThat(CompletableFuture.supplyAsync(() -> store.get("01")).join())
                    .isNull();
            assertThat(store.getPosition().getTopics()).isEmpty();
            rig.commit();
            assertThat(calls).isOne();
            assertThat(CompletableFuture.supplyAsync(() -> store.get("01"))
                            .join()
                            .value())
                    .hasSize(100);
            assertThat(store.getPosition().getPartitionPositions("input")).containsEntry(0, 99L);
        }
    }

    @Test
    void lendingAValueCountsAsAChangeThatAFailedRecordHasToTakeBack() {
        try (Rig rig = rig(1 << 30, true)) {
            Table<String, StringBuilder> table = new Table<>(rig.store("s"));
            append(table.row("01"), "a", 0);
            long before = rig.state.changes();
            table.row("01").value();
            assertThat(rig.state.changes()).isGreaterThan(before);
        }
    }

    @Test
    void aValueThatCannotBeSerializedFailsEveryCommit() {
        try (Rig rig = rig(1 << 30, true)) {
            rig.record(0);
            append(new Table<String, StringBuilder>(rig.store("s")).row("01"), "!", 0);
            assertThatThrownBy(rig::commit).hasMessageContaining("offset 0 of input-0");
            assertThatThrownBy(rig::commit).hasMessageContaining("withLiveValues");
        }
    }

    @Test
    void oneStepSpillsThem() {
        try (Rig rig = rig(200_000, true)) {
            Table<String, StringBuilder> table = new Table<>(rig.store("s"));
            for (int i = 0; i < 10_000; i++) {
                append(table.row("%04x".formatted(i % 5_000)), "a", 0);
                assertThat(rig.worker.bytes()).isLessThan(400_000);
            }
            rig.commit();
            assertThat(table.row("0000").value()).hasToString("aa");
        }
    }

    @Test
    void aFinalResultHasTheLiveValue() {
        StoreDefinition<?> windows = new StoreDefinition<>(
                Stores.persistentTimestampedWindowStore("s", Duration.ofDays(1), Duration.ofMillis(1), false),
                DslStoreFormat.TIMESTAMPED,
                Hex.SERDE,
                text);
        try (Rig rig = new Rig(directory, 1 << 30, windows.withLiveValues()).start()) {
            Table<String, StringBuilder> table = new Table<>(rig.store("s"));
            WindowTable<String, StringBuilder> closing = new WindowTable<>(rig.store("s"));
            List<String> results = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                append(table.row("01", table.serialize("01"), i / 2), "a", i);
                if (i % 2 == 1) {
                    closing.close(
                            i / 2 - 1,
                            i / 2,
                            InFlight.NO_HEADERS,
                            (key, value, timestamp, headers) -> results.add(value + "@" + timestamp),
                            (what, handOn) -> handOn.run());
                }
            }
            assertThat(results).containsExactly("aa@1", "aa@3", "aa@5");
        }
    }

    private List<String> history(long seed, boolean live) {
        Random random = new Random(seed);
        List<String> seen = new ArrayList<>();
        try (Rig rig = rig(1 << 30, live)) {
            Table<String, StringBuilder> table = new Table<>(rig.store("s"));
            Step<String, Change<StringBuilder>> downstream = (key, change, timestamp, headers) ->
                    seen.add(key + change + timestamp + " from " + rig.inFlight().offset);
            table.emitTo(downstream, true);
            TimestampedKeyValueStore<String, StringBuilder> store = rig.store("s");
            for (int time = 0; time < 2_000; time++) {
                rig.record(time);
                String key = "0" + random.nextInt(8);
                switch (random.nextInt(30)) {
                    case 0 -> rig.commit();
                    case 1 -> table.row(key).set(null, time, time, InFlight.NO_HEADERS);
                    case 2 -> store.put(key, ValueAndTimestamp.make(new StringBuilder("put"), time));
                    case 3 -> seen.addAll(Model.drain(store.all()));
                    case 4, 5 -> seen.add(String.valueOf(store.get(key)));
                    default -> append(table.row(key), "" + time % 10, time - random.nextInt(20));
                }
            }
            rig.commit();
            seen.addAll(rig.log("s").shown());
        }
        return seen;
    }

    private Rig rig(long budget, boolean live) {
        StoreDefinition<?> store = new StoreDefinition<>(
                Stores.persistentTimestampedKeyValueStore("s"), DslStoreFormat.TIMESTAMPED, Hex.SERDE, text);
        store.withCachingEnabled();
        return new Rig(directory, budget, live ? store.withLiveValues() : store).start();
    }

    private static void append(Table<String, StringBuilder>.Row row, String more, long timestamp) {
        StringBuilder value = row.value() == null ? new StringBuilder() : row.value();
        row.set(value.append(more), Math.max(timestamp, row.timestamp()), timestamp, InFlight.NO_HEADERS);
    }
}
