package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.processor.BatchingStateRestoreCallback;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.StateStoreContext;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores that users write, under the task's commits, restores and crashes. */
class UsersStoreTest {
    @TempDir
    Path directory;

    private final List<FileStore> built = new ArrayList<>();
    private Rig rig;

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void goesOnFromItsFilesAfterACleanClose() {
        closedWith("01");
        append("02");
        rig.start();
        assertThat(store().keys).containsExactly("01", "02");
        assertThat(rig.replayed).isOne();
    }

    @Test
    void isRestoredIfItsFilesAreGoneButNotItsCheckpoint() {
        closedWith("01");
        Rig.delete(rig.directory().resolve("stores"));
        rig.start();
        assertThat(store().keys).containsExactly("01");
    }

    @Test
    void isWipedAndRestoredAfterAnUncleanStop() {
        closedWith("01");
        rig.start();
        store().keys.add("uncommitted");
        rig.abort();
        rig.start();
        assertThat(store().keys).containsExactly("01");
        assertThat(rig.replayed).isOne();
    }

    @Test
    void atLeastOnceKeepsItsFilesAfterACrashButNotAfterARollback() {
        rig = new Rig(
                directory,
                Map.of(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.AT_LEAST_ONCE),
                builder(true, FileStore::new));
        append("01");
        rig.start().state.close();
        rig.start().kill();
        rig.start();
        assertThat(store().keys).containsExactly("01");
        assertThat(rig.replayed).isZero();
        store().keys.add("failed");
        rig.abort();
        rig.start();
        assertThat(store().keys).containsExactly("01");
    }

    @Test
    void isBuiltAnewWhenItsChangelogWasReplaced() {
        closedWith("01");
        rig.logs.clear();
        append("02");
        rig.start();
        assertThat(store().keys).containsExactly("02");
        assertThat(built).hasSize(3).filteredOn(FileStore::isOpen).containsExactly(store());
    }

    @Test
    void withLoggingOffIsSavedBeforeTheOffsetsAndNeverWiped() {
        rig = new Rig(directory, 1 << 30, builder(false, FileStore::new)).start();
        store().keys.add("01");
        rig.prepare();
        rig.kill();
        rig.start();
        assertThat(store().keys).containsExactly("01");
    }

    @Test
    void isToldOfEachCommitWithTheLastOffsetThatItReflects() {
        closedWith("01");
        rig.start().commit();
        assertThat(store().events).containsExactly("commit {app-s-changelog-0=1}", "callback");
    }

    @Test
    void thatForgetsToRegisterIsToldSo() {
        rig = new Rig(directory, 1 << 30, builder(true, () -> new FileStore() {
            @Override
            public void init(StateStoreContext context, StateStore root) {}
        }));
        assertThatThrownBy(rig::start).hasMessageContaining("did not call register");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aBuiltInStoreFromTheUsersOwnBuilderKeepsWhatWasCommitted(boolean logged) {
        rig = new Rig(directory, 1 << 30, builder(logged, keyValues("s")::build)).start();
        rig.<KeyValueStore<String, String>>store("s").put("01", "aa");
        rig.commit();
        rig.<KeyValueStore<String, String>>store("s").put("02", "aa");
        rig.kill();
        assertThat(Model.drain(
                        rig.start().<KeyValueStore<String, String>>store("s").all()))
                .containsExactly("01=aa");
    }

    @Test
    void aWrappedStoreWhoseChangelogWouldNotExistIsRefused() {
        rig = new Rig(directory, 1 << 30, builder(true, keyValues("other")::build));
        assertThatThrownBy(rig::start).hasMessageContaining("\"other\"").hasMessageContaining("one name");
    }

    @Test
    void aStoreThatMirrorsAnInputStopsAtTheCommittedOffsetAndNeverWritesIt() {
        rig = new Rig(directory, 1 << 30, keyValues("s"));
        rig.mirrored = "s";
        append("01");
        append("02");
        rig.committedInput = 2;
        KeyValueStore<String, String> store = rig.start().store("s");
        assertThat(Model.drain(store.all())).containsExactly("01=aa");
        rig.record(0);
        store.put("02", "aa");
        rig.commit();
        rig.state.close();
        assertThat(Model.drain(
                        rig.start().<KeyValueStore<String, String>>store("s").all()))
                .containsExactly("01=aa", "02=aa");
        assertThat(rig.replayed).isZero();
        assertThat(rig.logs.values())
                .singleElement()
                .satisfies(log -> assertThat(log.committed).hasSize(2));
    }

    private void closedWith(String key) {
        rig = new Rig(directory, 1 << 30, builder(true, FileStore::new));
        append(key);
        rig.start().state.close();
    }

    private void append(String key) {
        rig.log("s").append(Hex.bytes(key), Hex.bytes("aa"), 0, InFlight.NO_HEADERS);
        rig.log("s").endTransaction(true);
    }

    private FileStore store() {
        return rig.store("s");
    }

    private static StoreBuilder<?> keyValues(String name) {
        return Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), Hex.SERDE, Hex.SERDE);
    }

    private static StoreBuilder<?> builder(boolean logged, Supplier<? extends StateStore> make) {
        return new UsersBuilder(logged, make);
    }

    private record UsersBuilder(boolean loggingEnabled, Supplier<? extends StateStore> make)
            implements StoreBuilder<StateStore> {
        @Override
        public StoreBuilder<StateStore> withCachingEnabled() {
            return this;
        }

        @Override
        public StoreBuilder<StateStore> withCachingDisabled() {
            return this;
        }

        @Override
        public StoreBuilder<StateStore> withLoggingEnabled(Map<String, String> config) {
            return new UsersBuilder(true, make);
        }

        @Override
        public StoreBuilder<StateStore> withLoggingDisabled() {
            return new UsersBuilder(false, make);
        }

        @Override
        public StateStore build() {
            return make.get();
        }

        @Override
        public Map<String, String> logConfig() {
            return Map.of();
        }

        @Override
        public String name() {
            return "s";
        }
    }

    /** A set of keys in a file, which it writes whether or not they are committed. */
    private class FileStore implements StateStore, BatchingStateRestoreCallback {
        final Set<String> keys = new TreeSet<>();
        final List<String> events = new ArrayList<>();
        private Path file;

        FileStore() {
            built.add(this);
        }

        @Override
        public void init(StateStoreContext context, StateStore root) {
            file = context.stateDir().toPath().resolve("keys");
            try {
                keys.addAll(Files.exists(file) ? Files.readAllLines(file) : List.of());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            context.register(root, this, () -> events.add("callback"));
        }

        @Override
        public void restoreAll(Collection<KeyValue<byte[], byte[]>> records) {
            records.forEach(record -> keys.add(Hex.of(record.key)));
        }

        @Override
        public void commit(Map<TopicPartition, Long> offsets) {
            events.add("commit " + offsets);
            save();
        }

        @Override
        public void close() {
            save();
            file = null;
        }

        @Override
        public String name() {
            return "s";
        }

        @Override
        public boolean persistent() {
            return true;
        }

        @Override
        public boolean isOpen() {
            return file != null;
        }

        private void save() {
            try {
                if (isOpen()) {
                    Files.write(file, keys);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
