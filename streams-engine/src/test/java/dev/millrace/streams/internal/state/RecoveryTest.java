package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.TimestampedKeyValueStoreWithHeaders;
import dev.millrace.streams.state.WindowStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a store trusts of the files that an earlier run left, and what it rebuilds. */
class RecoveryTest {
    private static final long DAY_MS = 86_400_000;

    @TempDir
    Path directory;

    private Rig rig;

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void aCleanCloseLeavesNothingToReplay() {
        closedWith("01", "02");
        assertThat(contents()).containsExactly("01=aa", "02=aa");
        assertThat(rig.replayed).isZero();
    }

    @Test
    void aCrashReplaysOnlyWhatFollowsTheCheckpoint() {
        closedWith("01", "02");
        rig.start();
        commit("03");
        put("04");
        rig.kill();
        assertThat(contents()).containsExactly("01=aa", "02=aa", "03=aa");
        assertThat(rig.replayed).isOne();
    }

    @Test
    void aRestoreThatIsCutShortGoesOnWhereItStopped() {
        rig = new Rig(directory, 1 << 30, keyValues());
        IntStream.range(0, 250).forEach(i -> appendElsewhere("%04x".formatted(i), "aa"));
        rig.restore(2);
        rig.state.close();
        assertThat(contents()).hasSize(250);
        assertThat(rig.replayed).isEqualTo(150);
    }

    @Test
    void aStoreThatOnlyFollowsItsChangelogCheckpointsByAgeAndStaysTrusted() {
        closedWith("01");
        rig.restore(0);
        Changelog standby = rig.state.changelogs().get(0);
        rig.nowMs += 2 * DAY_MS;
        appendElsewhere("02", "aa");
        standby.restore(rig.log("s").committed.subList(1, 2), rig.log("s").end);
        standby.caughtUp(rig.nowMs);
        rig.worker.maintain(rig.nowMs);
        rig.state.abandon();
        appendElsewhere("03", "aa");
        assertThat(contents()).containsExactly("01=aa", "02=aa", "03=aa");
        assertThat(rig.replayed).isOne();
    }

    @Test
    void whatAnotherInstanceWroteReplacesWhatWasRead() {
        closedWith("01", "02");
        appendElsewhere("01", "bb");
        appendElsewhere("02", null);
        assertThat(contents()).containsExactly("01=bb");
    }

    @Test
    void stateThatMayHaveMissedATombstoneIsRebuilt() {
        closedWith("01", "02");
        deleteAndCompactAway();
        rig.nowMs += DAY_MS;
        assertThat(contents()).containsExactly("02=aa");
    }

    @Test
    void aRestoreThatIsCutShortDoesNotCountAsCatchingUp() {
        closedWith("01", "02");
        IntStream.range(0, 60).forEach(i -> appendElsewhere("02", "aa"));
        rig.nowMs += DAY_MS / 4 * 3 - 1;
        rig.restore(1);
        rig.state.close();
        deleteAndCompactAway();
        rig.nowMs += 1;
        assertThat(contents()).containsExactly("02=aa");
    }

    @Test
    void anOwnerThatCannotCommitDoesNotVouchForItsState() {
        rig = new Rig(directory, 1 << 30, keyValues()).start();
        commit("01", "02");
        deleteAndCompactAway();
        rig.nowMs += DAY_MS;
        rig.worker.maintain(rig.nowMs);
        rig.state.close();
        assertThat(contents()).containsExactly("02=aa");
    }

    @Test
    void expiredWindowsStayGoneWhenCompactionHasTakenTheNewest() {
        rig = new Rig(directory, 1 << 30, windows(Duration.ofMinutes(2), false)).start();
        WindowStore<String, String> store = rig.store("s");
        rig.record(7);
        store.put("02", "aa", 0);
        rig.commit();
        store.put("01", "aa", 600_000);
        rig.commit();
        store.put("01", null, 600_000);
        rig.commit();
        rig.abort();
        Rig.delete(rig.directory());
        rig.log("s").committed.removeIf(record -> record.key()[0] == 1);
        assertThat(rig.start().<WindowStore<String, String>>store("s").fetch("02", 0))
                .isNull();
    }

    @Test
    void oldStateThatMissedNothingIsKept() {
        closedWith("01");
        rig.nowMs += 30 * DAY_MS;
        assertThat(contents()).containsExactly("01=aa");
        assertThat(rig.replayed).isZero();
    }

    @Test
    void stateOfAReplacedChangelogIsRebuilt() {
        closedWith("01");
        rig.logs.clear();
        appendElsewhere("02", "bb");
        assertThat(contents()).containsExactly("02=bb");
    }

    @Test
    void stateBehindTheChangelogsStartIsRebuilt() {
        closedWith("01");
        appendElsewhere("01", null);
        rig.log("s").start = rig.log("s").end;
        assertThat(contents()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {".sst", "MANIFEST", "CURRENT"})
    void aLostFileIsRebuiltFromTheChangelog(String name) throws IOException {
        closedWith("01");
        deleteFiles(name);
        assertThat(contents()).containsExactly("01=aa");
    }

    @ParameterizedTest
    @ValueSource(strings = {".sst", "MANIFEST", "CURRENT"})
    void aLostFileOfTheOnlyCopyIsReportedAndNothingIsDeleted(String name) throws IOException {
        rig = new Rig(directory, 1 << 30, keyValues().withLoggingDisabled()).start();
        commit("01");
        rig.state.close();
        deleteFiles(name);
        assertThatThrownBy(rig::start)
                .isInstanceOf(ProcessorStateException.class)
                .hasMessageContaining(rig.directory().toString());
        assertThat(rig.directory().resolve("rocksdb")).isNotEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatAPunctuationDidToTheOnlyCopyCountsOnlyIfItsCommitDid(boolean succeeded) {
        rig = new Rig(directory, 1 << 30, keyValues().withLoggingDisabled()).start();
        commit("01");
        rig.<KeyValueStore<String, String>>store("s").delete("01");
        rig.prepare();
        if (succeeded) {
            rig.commitOnBroker();
        }
        rig.kill();
        assertThat(contents()).hasSize(succeeded ? 0 : 1);
    }

    @Test
    void anotherFormatIsRefusedWithItsRemedy() throws IOException {
        closedWith("01");
        Files.writeString(rig.directory().resolve("format"), "2\n");
        assertThatThrownBy(rig::start)
                .hasMessageContaining("has format 2")
                .hasMessageContaining("delete the directory");
    }

    @Test
    void aStoreThatGainsHeadersIsRebuilt() {
        closedWith("01");
        rig.builders = List.of(withHeaders());
        rig.start();
        assertThat(rig.<TimestampedKeyValueStoreWithHeaders<String, String>>store("s")
                        .get("01")
                        .value())
                .isEqualTo("aa");
    }

    @Test
    void anOnlyCopyOfAnotherKindIsRefused() {
        rig = new Rig(directory, 1 << 30, keyValues().withLoggingDisabled()).start();
        commit("01");
        rig.state.close();
        rig.builders = List.of(withHeaders().withLoggingDisabled());
        assertThatThrownBy(rig::start)
                .hasMessageContaining("another kind of store")
                .hasMessageContaining("new name");
    }

    @Test
    void windowsAreFoundAfterTheRetentionChanges() {
        rig = new Rig(directory, 1 << 30, windows(Duration.ofMinutes(10), false)).start();
        rig.<WindowStore<String, String>>store("s").put("01", "aa", 3_600_000);
        rig.commit();
        rig.state.close();
        rig.builders = List.of(windows(Duration.ofHours(3), false));
        rig.start();
        assertThat(rig.<WindowStore<String, String>>store("s").fetch("01", 3_600_000))
                .isEqualTo("aa");
        assertThat(rig.replayed).isZero();
    }

    /** Kafka Streams logs a null under a sequence number, and counts from one again after each restart. */
    @Test
    void aLoggedNullDeletesNoDuplicateAndSequencesGoOnAboveTheRestored() {
        rig = new Rig(directory, 1 << 30, windows(Duration.ofMinutes(10), true));
        appendElsewhere("01" + "0000000000000005" + "00000001", "aa");
        appendElsewhere("01" + "0000000000000005" + "00000001", null);
        WindowStore<String, String> store = rig.start().store("s");
        store.put("01", "bb", 5);
        assertThat(Model.drain(store.fetch("01", 5, 5))).containsExactly("5=aa", "5=bb");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void duplicatesWithTheSameSequenceNumberAreAllRestored(boolean firstIsOnDisk) {
        rig = new Rig(directory, 1 << 30, windows(Duration.ofMinutes(10), true));
        appendElsewhere("01" + "0000000000000005" + "00000001", "aa");
        if (firstIsOnDisk) {
            rig.start().state.close();
        }
        appendElsewhere("01" + "0000000000000005" + "00000001", "bb");
        appendElsewhere("01" + "0000000000000005" + "00000002", "cc");
        WindowStore<String, String> store = rig.start().store("s");
        store.put("01", "dd", 5);
        assertThat(Model.drain(store.fetch("01", 5, 5))).containsExactly("5=aa", "5=bb", "5=cc", "5=dd");
    }

    @Test
    void stateThatFitsInMemoryNeverTouchesTheDiskBeforeItCloses() {
        rig = new Rig(directory, 1 << 30, keyValues()).start();
        commit("01");
        assertThat(rig.directory()).doesNotExist();
    }

    private static StoreBuilder<?> keyValues() {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore("s"), Hex.SERDE, Hex.SERDE);
    }

    private static StoreBuilder<?> withHeaders() {
        return Stores.timestampedKeyValueStoreWithHeadersBuilder(
                Stores.persistentTimestampedKeyValueStoreWithHeaders("s"), Hex.SERDE, Hex.SERDE);
    }

    private static StoreBuilder<?> windows(Duration retention, boolean duplicates) {
        return Stores.windowStoreBuilder(
                Stores.persistentWindowStore("s", retention, Duration.ofMinutes(1), duplicates), Hex.SERDE, Hex.SERDE);
    }

    private void closedWith(String... keys) {
        rig = new Rig(directory, 1 << 30, keyValues()).start();
        commit(keys);
        rig.state.close();
    }

    private void put(String key) {
        rig.record(7);
        rig.<KeyValueStore<String, String>>store("s").put(key, "aa");
    }

    private void commit(String... keys) {
        Stream.of(keys).forEach(this::put);
        rig.commit();
    }

    private void appendElsewhere(String key, String value) {
        rig.log("s").append(Hex.bytes(key), value == null ? null : Hex.bytes(value), 7, InFlight.NO_HEADERS);
        rig.log("s").endTransaction(true);
    }

    private void deleteAndCompactAway() {
        appendElsewhere("01", null);
        rig.log("s").committed.removeIf(record -> record.key()[0] == 1);
    }

    private void deleteFiles(String name) throws IOException {
        try (Stream<Path> files = Files.list(rig.directory().resolve("rocksdb"))) {
            List<Path> lost = files.filter(file -> file.getFileName().toString().contains(name))
                    .toList();
            assertThat(lost).isNotEmpty().allSatisfy(Rig::delete);
        }
    }

    private List<String> contents() {
        return Model.drain(rig.start().<KeyValueStore<String, String>>store("s").all());
    }
}
