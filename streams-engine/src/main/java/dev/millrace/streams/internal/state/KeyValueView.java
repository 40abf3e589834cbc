package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.tier.Range;
import dev.millrace.streams.internal.tier.Scan;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.util.List;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** A store seen as keys and values. */
public class KeyValueView<K, V> extends View<V> implements KeyValueStore<K, V> {
    public KeyValueView(Storage storage) {
        super(storage);
    }

    /** The same with each value's timestamp. */
    public static final class Timestamped<K, V> extends KeyValueView<K, ValueAndTimestamp<V>>
            implements TimestampedKeyValueStore<K, V> {
        public Timestamped(Storage storage) {
            super(storage);
        }

        @Override
        boolean isTimestamped() {
            return true;
        }
    }

    @Override
    public @Nullable V get(K key) {
        return read(contents().keyBytes(key));
    }

    @Override
    public void put(K key, @Nullable V value) {
        write(Contents.ONLY_SEGMENT, contents().keyBytes(key), value);
    }

    @Override
    public @Nullable V putIfAbsent(K key, @Nullable V value) {
        byte[] bytes = contents().keyBytes(key);
        V present = read(bytes);
        if (present == null) {
            write(Contents.ONLY_SEGMENT, bytes, value);
        }
        return present;
    }

    @Override
    public void putAll(List<KeyValue<K, V>> entries) {
        entries.forEach(entry -> put(entry.key, entry.value));
    }

    @Override
    public @Nullable V delete(K key) {
        byte[] bytes = contents().keyBytes(key);
        V present = read(bytes);
        write(Contents.ONLY_SEGMENT, bytes, null);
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
        byte[] low = prefixKeySerializer.serialize(
                contents().spec.changelogTopic(), new RecordHeaders(), requireNonNull(prefix, "prefix"));
        return scan(low, Range.afterPrefix(low), false);
    }

    @Override
    public long approximateNumEntries() {
        return contents().tier.approximateSize();
    }

    private @Nullable V read(byte[] key) {
        return valueOf(contents().tier.get(Contents.ONLY_SEGMENT, key));
    }

    private KeyValueIterator<K, V> between(@Nullable K from, @Nullable K to, boolean reverse) {
        return scan(
                from == null ? new byte[0] : contents().keyBytes(from),
                to == null ? null : Range.after(contents().keyBytes(to)),
                reverse);
    }

    @SuppressWarnings("unchecked")
    private KeyValueIterator<K, V> scan(byte[] low, byte @Nullable [] high, boolean reverse) {
        Scan scan = contents().tier.scan(new Range(Contents.ONLY_SEGMENT, Contents.ONLY_SEGMENT, low, high), reverse);
        return new Rows<K, V, Stored>(
                scan, row -> new KeyValue<>((K) contents().key(row.key()), Nulls.allow(valueOf(row))), scan::close);
    }
}
