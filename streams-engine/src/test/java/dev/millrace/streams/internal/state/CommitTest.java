package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.TimestampedWindowStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a commit or a spill emits and logs, and in which order. */
class CommitTest {
    private static final String LARGE = "ab".repeat(1_000);

    @TempDir
    Path directory;

    private Rig rig;

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void logsEachChangedKeyOnceWithPutsBeforeTombstones() {
        rig = new Rig(directory, 1 << 30, keyValues("s")).start();
        put("s", "01", "aa", 1);
        rig.commit();
        put("s", "01", null, 2);
        put("s", "02", "aa", 3);
        put("s", "03", "aa", 4);
        put("s", "02", "bb", 5);
        put("s", "04", "aa", 6);
        put("s", "04", null, 7);
        rig.commit();
        assertThat(rig.log("s").shown()).containsExactly("01=aa@1", "03=aa@4", "02=bb@5", "01=null@2");
    }

    @Test
    void countsReadsWritesAndScans() {
        rig = new Rig(directory, 1 << 30, keyValues("s")).start();
        KeyValueStore<String, String> store = rig.store("s");
        store.put("01", "aa");
        store.putIfAbsent("02", "aa");
        store.put("02", "bb");
        store.all().close();
        assertThat(rig.state.changes()).isEqualTo(3);
        assertThat(rig.state.figures()).containsExactly(new StoreFigures("s", "rocksdb", 1, 3, 1, 2));
    }

    @Test
    void savesKeysThatDifferOnlyInTheirLastBytes() {
        rig = new Rig(directory, 1 << 30, keyValues("s")).start();
        List<String> keys = IntStream.range(0, 40)
                .mapToObj(i -> "ab".repeat(150) + "00".repeat(i / 2) + (i % 2 == 0 ? "" : "01"))
                .toList();
        keys.forEach(key -> put("s", key, "", 1));
        rig.commit();
        rig.state.close();
        assertThat(Model.drain(
                        rig.start().<KeyValueStore<String, String>>store("s").all()))
                .isEqualTo(keys.stream().sorted().map(key -> key + "=").toList());
        assertThat(rig.replayed).isZero();
    }

    @Test
    void oneScanDoesNotCostAnIndexForGood() {
        rig = new Rig(directory, 1 << 30, keyValues("s")).start();
        KeyValueStore<String, String> store = rig.store("s");
        IntStream.range(0, 5_000).forEach(i -> store.put("%04x".formatted(i), "aa"));
        store.all().close();
        IntStream.range(5_000, 12_000).forEach(i -> store.put("%04x".formatted(i), "aa"));
        long withoutIndex = rig.state.bytes();
        assertThat(Model.drain(store.all())).hasSize(12_000).isSorted();
        assertThat(rig.state.bytes()).isGreaterThan(withoutIndex + 12_000 * 64);
    }

    @Test
    void emitsInOrderOfLastUpdateWithEachRecordInHandAgain() {
        rig = new Rig(directory, 1 << 30, keyValues("s").withCachingEnabled()).start();
        List<String> emitted = new ArrayList<>();
        onChange(
                "s",
                (key, change, timestamp, headers) ->
                        emitted.add(key + "=" + change.newValue() + "#" + rig.inFlight().offset));
        for (int i = 0; i < 1_000; i++) {
            put("s", "%02x".formatted(3 - i % 3), "aa", i);
        }
        assertThat(emitted).isEmpty();
        rig.commit();
        assertThat(emitted).containsExactly("02=aa#997", "01=aa#998", "03=aa#999");
    }

    @Test
    void aSpillNeverEntersAProcessorThatIsInTheMiddleOfARecord() {
        rig = new Rig(directory, 1, keyValues("table").withCachingEnabled(), keyValues("big"), keyValues("sum"))
                .start();
        KeyValueStore<String, String> sum = rig.store("sum");
        onChange("table", (key, change, timestamp, headers) -> {
            int before = Integer.parseInt(requireNonNullElse(sum.get("00"), "00"), 16);
            rig.<KeyValueStore<String, String>>store("big").put((String) key, LARGE);
            sum.put("00", "%04x".formatted(before + 1));
        });
        for (int i = 0; i < 300; i++) {
            put("table", "%04x".formatted(i), "aa", i);
        }
        rig.commit();
        assertThat(rig.spills).isPositive();
        assertThat(sum.get("00")).isEqualTo("%04x".formatted(300));
    }

    @Test
    void oneStepCanWriteManyTimesTheBudget() {
        rig = new Rig(
                        directory,
                        200_000,
                        keyValues("s").withCachingEnabled(),
                        keyValues("copy").withCachingEnabled())
                .start();
        onChange(
                "s",
                (key, change, timestamp, headers) ->
                        rig.<KeyValueStore<String, String>>store("copy").put((String) key, (String) change.newValue()));
        onChange("copy", (key, change, timestamp, headers) -> {});
        long most = 0;
        for (int i = 0; i < 6_000; i++) {
            put("s", "%04x".formatted(i), LARGE, i);
            most = Math.max(most, rig.state.bytes());
        }
        rig.commit();
        assertThat(most).isLessThan(1_200_000);
        assertThat(Model.drain(rig.<KeyValueStore<String, String>>store("copy").all()))
                .hasSize(6_000);
    }

    @Test
    void theWorkerAsksForACommitWellBeforeAnythingSpills() {
        rig = new Rig(directory, 4 << 20, keyValues("s")).start();
        for (int i = 0; !rig.worker.isExhausted(); i++) {
            put("s", "%04x".formatted(i), LARGE, i);
        }
        assertThat(rig.spills).isZero();
        rig.commit();
        assertThat(rig.worker.wantsCommit()).isFalse();
    }

    @Test
    void anAbortAfterASpillRebuildsOnlyTheStoresThatItWrote() {
        rig = new Rig(directory, 1, keyValues("s"), keyValues("quiet")).start();
        put("quiet", "01", "aa", 1);
        rig.commit();
        for (int i = 0; rig.spills == 0; i++) {
            put("s", "%04x".formatted(i), LARGE, i);
        }
        rig.abort();
        rig.start();
        assertThat(Model.drain(rig.<KeyValueStore<String, String>>store("s").all()))
                .isEmpty();
        assertThat(Model.drain(rig.<KeyValueStore<String, String>>store("quiet").all()))
                .containsExactly("01=aa");
        assertThat(rig.replayed).isZero();
    }

    @Test
    void aLimitedStoreLogsItsEvictionsAndNeverEmitsThem() {
        rig = new Rig(
                        directory,
                        1 << 30,
                        Stores.keyValueStoreBuilder(Stores.lruMap("s", 2), Hex.SERDE, Hex.SERDE)
                                .withCachingEnabled())
                .start();
        List<Object> emitted = new ArrayList<>();
        onChange("s", (key, change, timestamp, headers) -> emitted.add(change.newValue()));
        put("s", "01", "aa", 1);
        put("s", "02", "bb", 2);
        rig.commit();
        rig.<KeyValueStore<String, String>>store("s").get("01");
        put("s", "03", "cc", 3);
        rig.commit();
        rig.commit();
        assertThat(emitted).containsExactly("aa", "bb", "cc");
        rig.abort();
        assertThat(Model.drain(
                        rig.start().<KeyValueStore<String, String>>store("s").all()))
                .containsExactly("01=aa", "03=cc");
    }

    @Test
    void finalResultsComeOnceEachAlsoPastTheRetentionAndAfterARestart() {
        Duration minute = Duration.ofMinutes(1);
        rig = new Rig(
                        directory,
                        1,
                        Stores.timestampedWindowStoreBuilder(
                                Stores.persistentTimestampedWindowStore("s", minute, minute, false),
                                Hex.SERDE,
                                Hex.SERDE))
                .start();
        List<String> results = new ArrayList<>();
        Step<Windowed<String>, String> out =
                (key, value, timestamp, headers) -> results.add(key + "=" + value + "@" + timestamp);
        putWindow("02", "aa", 0);
        putWindow("01", "bb", 10);
        rig.commit();
        rig.state.close();
        rig.start();
        WindowTable<String, String> table = new WindowTable<>(rig.store("s"));
        table.close(-1, -1, InFlight.NO_HEADERS, out, (what, handOn) -> handOn.run());
        putWindow("01", "cc", 0);
        putWindow("02", "dd", 0);
        putWindow("03", "ee", 0);
        putWindow("03", null, 0);
        putWindow("01", LARGE.repeat(100), 9_000_000);
        assertThat(rig.spills).isOne();
        table.close(-1, 8_000_000, InFlight.NO_HEADERS, out, (what, handOn) -> handOn.run());
        table.close(8_000_000, 8_000_001, InFlight.NO_HEADERS, out, (what, handOn) -> handOn.run());
        assertThat(results).containsExactly("[01@0/60000]=cc@5", "[02@0/60000]=dd@5", "[01@10/60010]=bb@5");
    }

    private static StoreBuilder<?> keyValues(String name) {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Hex.SERDE, Hex.SERDE);
    }

    private void onChange(String store, Step<Object, Change<Object>> step) {
        new Table<>(rig.store(store)).emitTo(step, false);
    }

    private void put(String store, String key, String value, long timestamp) {
        rig.record(timestamp);
        rig.<KeyValueStore<String, String>>store(store).put(key, value);
    }

    private void putWindow(String key, String value, long start) {
        rig.<TimestampedWindowStore<String, String>>store("s").put(key, ValueAndTimestamp.make(value, 5), start);
    }
}
