package dev.millrace.streams.internal.state;

import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.ReadOnlySessionStore;
import java.util.List;
import java.util.function.Supplier;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** A session store as queries see it. Scans are ordered within each partition. */
public final class QueriedSessions<K, V> implements ReadOnlySessionStore<K, V> {
    private final Partitions<ReadOnlySessionStore<K, V>> partitions;

    public QueriedSessions(Supplier<List<StateStore>> stores, IsolationLevel level) {
        this.partitions = new Partitions<>(stores, store -> store.readOnly(level));
    }

    @Override
    public @Nullable V fetchSession(K key, long start, long end) {
        return partitions.first(store -> store.fetchSession(key, start, end));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> findSessions(K key, long earliestEnd, long latestStart) {
        return partitions.each(store -> store.findSessions(key, earliestEnd, latestStart));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> findSessions(
            @Nullable K first, @Nullable K last, long earliestEnd, long latestStart) {
        return partitions.each(store -> store.findSessions(first, last, earliestEnd, latestStart));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFindSessions(K key, long earliestEnd, long latestStart) {
        return partitions.each(store -> store.backwardFindSessions(key, earliestEnd, latestStart));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFindSessions(
            @Nullable K first, @Nullable K last, long earliestEnd, long latestStart) {
        return partitions.each(store -> store.backwardFindSessions(first, last, earliestEnd, latestStart));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetch(K key) {
        return partitions.each(store -> store.fetch(key));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetch(@Nullable K first, @Nullable K last) {
        return partitions.each(store -> store.fetch(first, last));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFetch(K key) {
        return partitions.each(store -> store.backwardFetch(key));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFetch(@Nullable K first, @Nullable K last) {
        return partitions.each(store -> store.backwardFetch(first, last));
    }

    @Override
    public ReadOnlySessionStore<K, V> readOnly(IsolationLevel level) {
        return new QueriedSessions<>(partitions.stores, level);
    }
}
