package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.RocksDBConfigSetter;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BuiltinComparator;
import org.rocksdb.CompressionType;
import org.rocksdb.Options;

class ConfigSetterTest {
    private static final List<String> CALLS = new CopyOnWriteArrayList<>();

    @TempDir
    Path directory;

    /** Does what setters commonly do. */
    public static class Setter implements RocksDBConfigSetter {
        @Override
        public void setConfig(String storeName, Options options, Map<String, Object> configs) {
            CALLS.add("set " + storeName + " of " + configs.get("application.id"));
            BlockBasedTableConfig table = (BlockBasedTableConfig) options.tableFormatConfig();
            options.setTableFormatConfig(table.setBlockSize(storeName.equals("a") ? 12_345 : 23_456));
            options.setCompressionType(CompressionType.NO_COMPRESSION)
                    .setMaxOpenFiles(77)
                    .useFixedLengthPrefixExtractor(9);
        }

        @Override
        public void close(String storeName, Options options) {
            CALLS.add("close " + storeName);
        }
    }

    public static class Reverser extends Setter {
        @Override
        public void setConfig(String storeName, Options options, Map<String, Object> configs) {
            options.setComparator(BuiltinComparator.REVERSE_BYTEWISE_COMPARATOR);
        }
    }

    @Test
    void eachPersistentStoreGetsItsOwnOptionsAndScansStayWhole() throws IOException {
        CALLS.clear();
        try (Rig rig = rig(Setter.class).start()) {
            for (String store : List.of("a", "b")) {
                Stream.of("01", "0201", "03")
                        .forEach(key ->
                                rig.<KeyValueStore<String, String>>store(store).put(key, "aa"));
            }
            rig.commit();
            rig.state.close();
            assertThat(CALLS).containsExactly("set a of app", "set b of app", "close b", "close a");
            assertThat(Model.drain(rig.start()
                            .<KeyValueStore<String, String>>store("a")
                            .range("0100", null)))
                    .containsExactly("0201=aa", "03=aa");
            try (Stream<Path> files = Files.list(rig.directory().resolve("rocksdb"))) {
                Path newest = files.filter(file -> file.getFileName().toString().startsWith("OPTIONS"))
                        .max(Comparator.naturalOrder())
                        .orElseThrow();
                assertThat(newest)
                        .content()
                        .contains(
                                "block_size=12345",
                                "block_size=23456",
                                "max_open_files=77",
                                "compression=kNoCompression");
            }
        }
    }

    @Test
    void anotherOrderOfKeysIsRefused() {
        try (Rig rig = rig(Reverser.class)) {
            assertThatThrownBy(rig::start).hasMessageContaining("\"a\" a comparator");
        }
    }

    private Rig rig(Class<?> setter) {
        return new Rig(
                directory,
                Map.of(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, setter),
                Stream.of(
                                Stores.persistentKeyValueStore("a"),
                                Stores.persistentKeyValueStore("b"),
                                Stores.inMemoryKeyValueStore("c"))
                        .map(supplier -> Stores.keyValueStoreBuilder(supplier, Hex.SERDE, Hex.SERDE))
                        .toArray(StoreBuilder[]::new));
    }
}
