package dev.millrace.streams.internal.state;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.ReadOnlyWindowStore;
import dev.millrace.streams.state.TimestampedWindowStore;
import dev.millrace.streams.state.TimestampedWindowStoreWithHeaders;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.ValueTimestampHeaders;
import dev.millrace.streams.state.WindowStore;
import dev.millrace.streams.state.WindowStoreIterator;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** A store seen as values by key and window. */
class WindowView<K, V> extends TimedView<K, V> implements WindowStore<K, V> {
    WindowView(StoreDefinition<?> definition, DslStoreFormat format) {
        super(definition, format);
    }

    /** The same with each value's timestamp. */
    static final class Timestamped<K, V> extends WindowView<K, ValueAndTimestamp<V>>
            implements TimestampedWindowStore<K, V> {
        Timestamped(StoreDefinition<?> definition) {
            super(definition, DslStoreFormat.TIMESTAMPED);
        }
    }

    /** The same with each value's timestamp and headers. */
    static final class WithHeaders<K, V> extends WindowView<K, ValueTimestampHeaders<V>>
            implements TimestampedWindowStoreWithHeaders<K, V> {
        WithHeaders(StoreDefinition<?> definition) {
            super(definition, DslStoreFormat.HEADERS);
        }
    }

    @Override
    public void put(K key, @Nullable V value, long start) {
        Timeline timeline = writable().timeline();
        if (value != null || !timeline.retainsDuplicates()) {
            putAt(key, value, start, timeline::nextSequence);
        }
    }

    /** Of duplicates it gives the last. */
    @Override
    public @Nullable V fetch(K key, long start) {
        if (!contents().timeline().retainsDuplicates()) {
            return getAt(key, start, 0);
        }
        try (WindowStoreIterator<V> newestFirst = backwardFetch(key, start, start)) {
            return newestFirst.hasNext() ? newestFirst.next().value : null;
        }
    }

    @Override
    public WindowStoreIterator<V> fetch(K key, long timeFrom, long timeTo) {
        return byStart(ofKey(key, Span.between(timeFrom, timeTo), false));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetch(@Nullable K keyFrom, @Nullable K keyTo, long timeFrom, long timeTo) {
        return rows(ofKeys(keyFrom, keyTo, Span.between(timeFrom, timeTo), false));
    }

    @Override
    public WindowStoreIterator<V> backwardFetch(K key, long timeFrom, long timeTo) {
        return byStart(ofKey(key, Span.between(timeFrom, timeTo), true));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFetch(
            @Nullable K keyFrom, @Nullable K keyTo, long timeFrom, long timeTo) {
        return rows(ofKeys(keyFrom, keyTo, Span.between(timeFrom, timeTo), true));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetchAll(long timeFrom, long timeTo) {
        return fetch(null, null, timeFrom, timeTo);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> all() {
        return fetchAll(0, Long.MAX_VALUE);
    }

    @Override
    public ReadOnlyWindowStore<K, V> readOnly(IsolationLevel level) {
        return isolated(level);
    }

    private WindowStoreIterator<V> byStart(Cursor cursor) {
        contents().scans++;
        return new Rows.OfWindows<V, Stored>(
                cursor, row -> pair(contents().timeline().timeOf(row.key()), row), cursor::close);
    }
}
