package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.tier.DamagedStateException;
import dev.millrace.streams.internal.tier.Disk;
import dev.millrace.streams.internal.tier.RocksDisk;
import dev.millrace.streams.internal.tier.Shelf;
import dev.millrace.streams.internal.tier.Tier;
import dev.millrace.streams.internal.tier.Usage;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged surroundings end in a rebuild or a clear stop. */
class DamageTest {
    private static final int KEYS = 2_000;

    @TempDir
    Path directory;

    private Rig rig;

    @AfterEach
    void close() {
        if (rig != null) {
            rig.close();
        }
    }

    @Test
    void corruptionThatShowsAtOpeningIsRebuilt() throws IOException {
        closed(true);
        corrupt(largest(".sst"), 0.99999);
        assertWhole(rig.start());
        assertThat(rig.replayed).isEqualTo(KEYS);
    }

    @ParameterizedTest
    @ValueSource(strings = {".sst", "MANIFEST", "CURRENT"})
    void aFileThatIsCutShortIsRebuilt(String name) throws IOException {
        closed(true);
        Path file = largest(name);
        byte[] bytes = Files.readAllBytes(file);
        Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
        assertWhole(rig.start());
    }

    @Test
    void corruptionThatAReadFindsStopsTheCommitEvenIfItIsCaughtAndIsThenRebuilt() throws IOException {
        closed(true);
        corrupt(largest(".sst"), 0.5);
        assertThat(rig.start().replayed).isZero();
        assertThatThrownBy(() -> assertWhole(rig)).isInstanceOf(DamagedStateException.class);
        assertThatThrownBy(rig::commit).isInstanceOf(DamagedStateException.class);
        rig.abort();
        assertWhole(rig.start());
        rig.state.close();
        assertThat(rig.start().replayed).isZero();
    }

    @Test
    void corruptionThatAReadFindsInTheOnlyCopyStopsAndDeletesNothing() throws IOException {
        closed(false);
        Path file = largest(".sst");
        corrupt(file, 0.5);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> assertWhole(rig.start()))
                    .isExactlyInstanceOf(ProcessorStateException.class)
                    .hasMessageContaining(rig.directory().toString())
                    .hasMessageContaining("logging off start empty");
            rig.abort();
        }
        assertThat(file).exists();
    }

    @Test
    void aCorruptLogOfTheOnlyCopyIsNotReadAsAShorterOne() throws IOException {
        rig = new Rig(directory, 1 << 30, keyValues("s", false)).start();
        for (int i = 0; i < 10; i++) {
            put(rig, i, 100);
            rig.commit();
        }
        rig.kill();
        corrupt(largest(".log"), 0.47);
        assertThatThrownBy(rig::start).isExactlyInstanceOf(ProcessorStateException.class);
    }

    @Test
    void stateAheadOfATruncatedChangelogIsRebuiltAlsoIfThatGrowsAgainBeforeACrash() {
        closed(true);
        Log log = rig.log("s");
        log.committed.subList(1, KEYS).clear();
        log.end = 1;
        assertThat(keysOf(rig.start())).isOne();
        IntStream.range(0, KEYS + 5).forEach(i -> log.append(Hex.bytes("ff"), new byte[0], 0, InFlight.NO_HEADERS));
        log.endTransaction(true);
        rig.kill();
        assertThat(keysOf(rig.start())).isEqualTo(2);
    }

    @Test
    void stateThatHasAllOfAnEmptiedChangelogIsKept() {
        closed(true);
        rig.log("s").committed.clear();
        rig.log("s").start = KEYS;
        assertWhole(rig.start());
    }

    @Test
    void aNewerReleasesCheckpointIsRebuilt() {
        closed(true);
        raiseTheNotesVersion();
        assertWhole(rig.start());
        assertThat(rig.replayed).isEqualTo(KEYS);
    }

    @Test
    void aNewerReleasesOnlyCopyIsRefused() {
        closed(false);
        raiseTheNotesVersion();
        assertThatThrownBy(rig::start).hasMessageContaining("another release");
    }

    @Test
    void aCheckpointWithAnyBitFlippedIsNotRead() {
        byte[] note = new Checkpoint((byte) 'k', new Log().id, 1, 2, 3, 4, 5, 6).encode();
        assertThat(Checkpoint.decode(note).encode()).isEqualTo(note);
        for (int bit = 0; bit < 8 * note.length; bit++) {
            byte[] flipped = note.clone();
            flipped[bit / 8] ^= (byte) (1 << bit % 8);
            assertThat(Checkpoint.decode(flipped)).isNull();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aStoreThatLeavesTheTopologyIsDeletedUnlessItIsTheOnlyCopy(boolean logged) throws IOException {
        closed(logged);
        Path file = largest(".sst");
        rig.builders = List.of(keyValues("other", true));
        rig.start().state.close();
        assertThat(Files.exists(file)).isEqualTo(!logged);
        rig.builders = List.of(keyValues("s", logged));
        assertWhole(rig.start());
    }

    /** The system refuses to let any file grow past 20 or 40 MiB, depending on the shell's unit. */
    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aFullDiskStopsTheTaskAndLosesNothing() throws Exception {
        Child.run(
                List.of("sh", "-c", "ulimit -f 40960 && exec \"$@\"", "sh"),
                List.of("-XX:TieredStopAtLevel=1", "-Xmx512m"),
                OnAFullDisk.class,
                directory);
    }

    @Test
    void aTemporaryDirectoryThatCannotHoldTheLibraryIsDoneWithout() throws Exception {
        Path file = Files.createFile(directory.resolve("no directory"));
        Child.run(List.of(), List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + file), Runs.class, directory);
    }

    static final class OnAFullDisk {
        public static void main(String[] args) {
            try (Rig rig = new Rig(Path.of(args[0]), 1 << 30, keyValues("s", true)).start()) {
                fill(rig);
                rig.state.checkpoint();
                IntStream.range(KEYS, KEYS + 45).forEach(i -> put(rig, i, 1 << 20));
                rig.commit();
                assertThatThrownBy(rig.state::close)
                        .isExactlyInstanceOf(ProcessorStateException.class)
                        .hasMessageContaining("Check the disk's space");
                assertThat(rig.directory().resolve("incoming")).doesNotExist();
                assertWhole(rig.start());
                assertThat(rig.replayed).isEqualTo(45);
            }
        }
    }

    static final class Runs {
        public static void main(String[] args) {
            try (Rig rig = new Rig(Path.of(args[0]), 1 << 30, keyValues("s", true)).start()) {
                fill(rig);
                rig.state.close();
                assertWhole(rig.start());
                assertThat(rig.replayed).isZero();
            }
        }
    }

    private void closed(boolean logged) {
        rig = new Rig(directory, 1 << 30, keyValues("s", logged)).start();
        fill(rig);
        rig.state.close();
    }

    private void raiseTheNotesVersion() {
        try (Disk disk = new RocksDisk(rig.directory(), null)) {
            Shelf shelf = disk.shelf("s");
            disk.openExisting(false);
            byte[] note = shelf.checkpoint();
            note[0]++;
            CRC32C checksum = new CRC32C();
            checksum.update(note, 0, note.length - Integer.BYTES);
            ByteBuffer.wrap(note).putInt(note.length - Integer.BYTES, (int) checksum.getValue());
            shelf.write(new Tier("s", shelf, new Usage(null)).freeze(true), note);
        }
    }

    private Path largest(String name) throws IOException {
        try (Stream<Path> files = Files.list(rig.directory().resolve("rocksdb"))) {
            return files.filter(file -> file.getFileName().toString().contains(name))
                    .max(Comparator.comparingLong(file -> file.toFile().length()))
                    .orElseThrow();
        }
    }

    private static void corrupt(Path file, double where) throws IOException {
        byte[] bytes = Files.readAllBytes(file);
        int from = (int) (bytes.length * where);
        for (int i = from; i < Math.min(bytes.length, from + 8); i++) {
            bytes[i] ^= 0x55;
        }
        Files.write(file, bytes);
    }

    private static StoreBuilder<?> keyValues(String name, boolean logged) {
        StoreBuilder<?> builder =
                Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Hex.SERDE, Hex.SERDE);
        return logged ? builder : builder.withLoggingDisabled();
    }

    private static void fill(Rig rig) {
        IntStream.range(0, KEYS).forEach(i -> put(rig, i, 100));
        rig.commit();
    }

    private static void put(Rig rig, int key, int length) {
        rig.record(7);
        rig.<KeyValueStore<String, String>>store("s").put("%04x".formatted(key), valueOf(key, length));
    }

    private static String valueOf(int key, int length) {
        byte[] value = new byte[length];
        new Random(key).nextBytes(value);
        return Hex.of(value);
    }

    private static void assertWhole(Rig rig) {
        KeyValueStore<String, String> store = rig.store("s");
        for (int i = 0; i < KEYS; i++) {
            assertThat(store.get("%04x".formatted(i))).isEqualTo(valueOf(i, 100));
        }
    }

    private static int keysOf(Rig rig) {
        return Model.drain(rig.<KeyValueStore<String, String>>store("s").all()).size();
    }
}
