package dev.millrace.streams.internal.state;

import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/** A key-value store as queries see it. Scans are ordered within each partition. */
public final class QueriedKeyValues<K, V> implements ReadOnlyKeyValueStore<K, V> {
    private final Partitions<ReadOnlyKeyValueStore<K, V>> partitions;

    public QueriedKeyValues(Supplier<List<StateStore>> stores, IsolationLevel level) {
        this.partitions = new Partitions<>(stores, store -> store.readOnly(level));
    }

    @Override
    public @Nullable V get(K key) {
        return partitions.first(store -> store.get(key));
    }

    @Override
    public KeyValueIterator<K, V> range(@Nullable K from, @Nullable K to) {
        return partitions.each(store -> store.range(from, to));
    }

    @Override
    public KeyValueIterator<K, V> reverseRange(@Nullable K from, @Nullable K to) {
        return partitions.each(store -> store.reverseRange(from, to));
    }

    @Override
    public KeyValueIterator<K, V> all() {
        return range(null, null);
    }

    @Override
    public <PS extends Serializer<P>, P> KeyValueIterator<K, V> prefixScan(P prefix, PS serializer) {
        return partitions.each(store -> store.prefixScan(prefix, serializer));
    }

    @Override
    public long approximateNumEntries() {
        return partitions.now().stream()
                .mapToLong(ReadOnlyKeyValueStore::approximateNumEntries)
                .sum();
    }

    @Override
    public ReadOnlyKeyValueStore<K, V> readOnly(IsolationLevel level) {
        return new QueriedKeyValues<>(partitions.stores, level);
    }
}
