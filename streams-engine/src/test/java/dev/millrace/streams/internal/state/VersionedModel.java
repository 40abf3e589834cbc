package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.VersionedBytesStoreSupplier;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.VersionedRecord;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;

/** A versioned store, against a list of every write that it accepted. */
final class VersionedModel extends Model<VersionedKeyValueStore<String, String>, VersionedModel.Write> {
    static final Duration HISTORY = Duration.ofSeconds(150);

    private static final int LONGEST = 2;

    record Write(long time, String value) {}

    VersionedModel(VersionedBytesStoreSupplier supplier, Random random) {
        super(Stores.versionedKeyValueStoreBuilder(supplier, Hex.SERDE, Hex.SERDE), random);
    }

    @Override
    void write(long recordTime) {
        String key = Hex.key(random, LONGEST);
        long time = timeNear(recordTime);
        String value = random.nextInt(3) == 0 ? null : key + Hex.value(random);
        boolean accepted = time >= oldest();
        Map.Entry<String, Write> next = writesOf(key).higherEntry(idOf(key, time));
        if (value == null && random.nextBoolean()) {
            VersionedRecord<String> valid = accepted ? validAt(key, time) : null;
            assertThat(store.delete(key, time)).isEqualTo(valid);
        } else {
            assertThat(store.put(key, value, time))
                    .isEqualTo(!accepted ? Long.MIN_VALUE : next == null ? -1 : next.getValue().time);
        }
        if (accepted) {
            entries.put(idOf(key, time), new Write(time, value));
            storeTime = Math.max(storeTime, time);
        }
    }

    @Override
    void read() {
        String key = Hex.key(random, LONGEST);
        long time = timeNear(storeTime) + random.nextInt(3) - 1;
        assertThat(store.get(key)).isEqualTo(validAt(key, Long.MAX_VALUE));
        assertThat(store.get(key, time)).as("%s as of %d", key, time).isEqualTo(validAt(key, time));
    }

    @Override
    void verify() {
        for (int i = 0; i < 100; i++) {
            read();
        }
    }

    @Override
    List<String> committedRows() {
        VersionedKeyValueStore<String, String> committed = store.readOnly(IsolationLevel.READ_COMMITTED);
        return Stream.of("", "00", "01", "7f80", "ffff")
                .map(key -> String.valueOf(committed.get(key)))
                .toList();
    }

    @Override
    void query(VersionedKeyValueStore<String, String> opened, Random own) {
        String key = Hex.key(own, LONGEST);
        long time = own.nextInt(1_000_000);
        VersionedRecord<String> found = opened.get(key, time);
        assertThat(found == null || (found.value().startsWith(key) && found.timestamp() <= time))
                .isTrue();
    }

    private long oldest() {
        return storeTime - HISTORY.toMillis();
    }

    private VersionedRecord<String> validAt(String key, long time) {
        NavigableMap<String, Write> writes = writesOf(key);
        Map.Entry<String, Write> valid = time < 0 ? null : writes.floorEntry(idOf(key, time));
        return valid == null
                        || valid.getValue().value == null
                        || (time < oldest() && !valid.getKey().equals(writes.lastKey()))
                ? null
                : new VersionedRecord<>(valid.getValue().value, valid.getValue().time);
    }

    private NavigableMap<String, Write> writesOf(String key) {
        return entries.subMap(idOf(key, 0), true, idOf(key, Long.MAX_VALUE), true);
    }

    private static String idOf(String key, long time) {
        return key + "@%016x".formatted(time);
    }
}
