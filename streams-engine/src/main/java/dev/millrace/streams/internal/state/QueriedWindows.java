package dev.millrace.streams.internal.state;

import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.ReadOnlyWindowStore;
import dev.millrace.streams.state.WindowStoreIterator;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** A window store as queries see it. Scans are ordered within each partition. */
public final class QueriedWindows<K, V> implements ReadOnlyWindowStore<K, V> {
    private final Partitions<ReadOnlyWindowStore<K, V>> partitions;

    public QueriedWindows(Supplier<List<StateStore>> stores, IsolationLevel level) {
        this.partitions = new Partitions<>(stores, store -> store.readOnly(level));
    }

    @Override
    public @Nullable V fetch(K key, long time) {
        return partitions.first(store -> store.fetch(key, time));
    }

    @Override
    public WindowStoreIterator<V> fetch(K key, Instant from, Instant to) {
        return partitions.eachWindow(store -> store.fetch(key, from, to));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetch(@Nullable K first, @Nullable K last, Instant from, Instant to) {
        return partitions.each(store -> store.fetch(first, last, from, to));
    }

    @Override
    public WindowStoreIterator<V> backwardFetch(K key, Instant from, Instant to) {
        return partitions.eachWindow(store -> store.backwardFetch(key, from, to));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFetch(
            @Nullable K first, @Nullable K last, Instant from, Instant to) {
        return partitions.each(store -> store.backwardFetch(first, last, from, to));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> all() {
        return partitions.each(ReadOnlyWindowStore::all);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetchAll(Instant from, Instant to) {
        return fetch(null, null, from, to);
    }

    @Override
    public ReadOnlyWindowStore<K, V> readOnly(IsolationLevel level) {
        return new QueriedWindows<>(partitions.stores, level);
    }
}
