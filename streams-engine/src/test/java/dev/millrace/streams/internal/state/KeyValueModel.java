package dev.millrace.streams.internal.state;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.common.IsolationLevel;

/** A timestamped key-value store, written both as a processor and as a table does. */
final class KeyValueModel extends Model<TimestampedKeyValueStore<String, String>, ValueAndTimestamp<String>> {
    private static final int LONGEST = 4;

    private Table<String, String> table;

    KeyValueModel(StoreBuilder<?> builder, Random random) {
        super(builder, random);
    }

    static StoreBuilder<?> builder(KeyValueBytesStoreSupplier supplier) {
        return Stores.timestampedKeyValueStoreBuilder(supplier, Hex.SERDE, Hex.SERDE);
    }

    @Override
    void opened(TimestampedKeyValueStore<String, String> opened) {
        super.opened(opened);
        table = new Table<>(opened);
        if (isCached()) {
            downstream.clear();
            downstream.putAll(values());
            table.emitTo(listener(key -> key), true);
        }
    }

    @Override
    void committed() {
        super.committed();
        if (isCached()) {
            assertThat(downstream).isEqualTo(values());
        }
    }

    @Override
    void write(long recordTime) {
        String key = Hex.key(random, LONGEST);
        ValueAndTimestamp<String> old = entries.get(key);
        ValueAndTimestamp<String> value =
                random.nextInt(4) == 0 ? null : ValueAndTimestamp.make(key + Hex.value(random), random.nextInt(1_000));
        switch (random.nextInt(4)) {
            case 0 -> store.put(key, value);
            case 1 -> {
                assertThat(store.putIfAbsent(key, value)).isEqualTo(old);
                value = old == null ? value : old;
            }
            case 2 -> {
                assertThat(store.delete(key)).isEqualTo(old);
                value = null;
            }
            default -> {
                Table<String, String>.Row row = table.row(key);
                if (random.nextBoolean()) {
                    assertThat(ValueAndTimestamp.make(row.value(), row.timestamp()))
                            .isEqualTo(old);
                }
                row.set(
                        ValueAndTimestamp.getValueOrNull(value),
                        value == null ? recordTime : value.timestamp(),
                        recordTime,
                        InFlight.NO_HEADERS);
            }
        }
        if (value == null) {
            entries.remove(key);
        } else {
            entries.put(key, value);
        }
    }

    @Override
    void read() {
        String key = Hex.key(random, LONGEST);
        String from = keyOrNull(LONGEST);
        String to = keyOrNull(LONGEST);
        String prefix = Hex.key(random, 2);
        switch (random.nextInt(12)) {
            case 0 -> expect(store.range(from, to), rows(k -> isBetween(k, from, to), false));
            case 1 -> expect(store.reverseRange(from, to), rows(k -> isBetween(k, from, to), true));
            case 2 -> expect(store.prefixScan(prefix, Hex.SERDE.serializer()), rows(k -> k.startsWith(prefix), false));
            default -> assertThat(store.get(key)).as(key).isEqualTo(entries.get(key));
        }
    }

    @Override
    void verify() {
        assertThat(drain(store.all())).as(builder.name()).isEqualTo(rows(key -> true, false));
        assertThat(drain(store.reverseAll())).as(builder.name()).isEqualTo(rows(key -> true, true));
        if (!store.persistent()) {
            assertThat(store.approximateNumEntries()).isEqualTo(entries.size());
        }
    }

    @Override
    List<String> committedRows() {
        return drain(store.readOnly(IsolationLevel.READ_COMMITTED).all());
    }

    @Override
    void query(TimestampedKeyValueStore<String, String> opened, Random own) {
        String key = Hex.key(own, LONGEST);
        ValueAndTimestamp<String> found = opened.get(key);
        assertThat(found == null || found.value().startsWith(key)).isTrue();
        List<String> keys = new ArrayList<>();
        try (KeyValueIterator<String, ValueAndTimestamp<String>> rows = opened.range(key, null)) {
            rows.forEachRemaining(row -> {
                assertThat(row.value.value().startsWith(row.key)).isTrue();
                keys.add(row.key);
            });
        }
        assertThat(keys).isSorted().doesNotHaveDuplicates();
    }

    private Map<Object, Object> values() {
        return entries.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().value()));
    }

    private List<String> rows(Predicate<String> wanted, boolean reverse) {
        return (reverse ? entries.descendingMap() : entries)
                .entrySet().stream()
                        .filter(entry -> wanted.test(entry.getKey()))
                        .map(Object::toString)
                        .toList();
    }
}
