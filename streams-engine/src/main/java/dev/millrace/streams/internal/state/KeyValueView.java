package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.TimestampedKeyValueStoreWithHeaders;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.ValueTimestampHeaders;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** A store seen as keys and values. */
class KeyValueView<K, V> extends View<V> implements KeyValueStore<K, V> {
    KeyValueView(StoreDefinition<?> definition, DslStoreFormat format) {
        super(definition, format);
    }

    /** The same with each value's timestamp. */
    static final class Timestamped<K, V> extends KeyValueView<K, ValueAndTimestamp<V>>
            implements TimestampedKeyValueStore<K, V> {
        Timestamped(StoreDefinition<?> definition) {
            super(definition, DslStoreFormat.TIMESTAMPED);
        }
    }

    /** The same with each value's timestamp and headers. */
    static final class WithHeaders<K, V> extends KeyValueView<K, ValueTimestampHeaders<V>>
            implements TimestampedKeyValueStoreWithHeaders<K, V> {
        WithHeaders(StoreDefinition<?> definition) {
            super(definition, DslStoreFormat.HEADERS);
        }
    }

    @Override
    public @Nullable V get(K key) {
        return read(cellOf(key, null));
    }

    @Override
    public void put(K key, @Nullable V value) {
        Headers own = headersOf(value);
        write(cellOf(key, own), value, own);
    }

    @Override
    public @Nullable V putIfAbsent(K key, @Nullable V value) {
        Headers own = headersOf(value);
        Cell cell = cellOf(key, own);
        V present = read(cell);
        if (present == null) {
            write(cell, value, own);
        }
        return present;
    }

    @Override
    public void putAll(List<KeyValue<K, V>> entries) {
        entries.forEach(entry -> put(entry.key, entry.value));
    }

    @Override
    public @Nullable V delete(K key) {
        Cell cell = cellOf(key, null);
        V present = read(cell);
        write(cell, null, null);
        return present;
    }

    @Override
    public KeyValueIterator<K, V> range(@Nullable K from, @Nullable K to) {
        return between(from, to, false);
    }

    @Override
    public KeyValueIterator<K, V> reverseRange(@Nullable K from, @Nullable K to) {
        return between(from, to, true);
    }

    @Override
    public KeyValueIterator<K, V> all() {
        return range(null, null);
    }

    @Override
    public <PS extends Serializer<P>, P> KeyValueIterator<K, V> prefixScan(P prefix, PS prefixKeySerializer) {
        return rows(entries()
                .startingWith(prefixKeySerializer.serialize(
                        contents().spec.changelogTopic(), new RecordHeaders(), requireNonNull(prefix, "prefix"))));
    }

    @Override
    public long approximateNumEntries() {
        return entries().approximateSize();
    }

    @Override
    public ReadOnlyKeyValueStore<K, V> readOnly(IsolationLevel level) {
        return isolated(level);
    }

    private Cell cellOf(K key, @Nullable Headers own) {
        return new Cell(Contents.ONLY_SEGMENT, keyBytes(key, own));
    }

    private KeyValueIterator<K, V> between(@Nullable K from, @Nullable K to, boolean reverse) {
        Coding coding = contents().coding;
        return rows(entries().between(coding.boundBytes(from), coding.boundBytes(to), reverse));
    }
}
