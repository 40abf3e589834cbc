package dev.millrace.streams.internal.state;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.AggregationWithHeaders;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.ReadOnlySessionStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.SessionStoreWithHeaders;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;
import org.jspecify.annotations.Nullable;

/** A store seen as aggregates by key and session. */
class SessionView<K, V> extends TimedView<K, V> implements SessionStore<K, V> {
    SessionView(StoreDefinition<?> definition, DslStoreFormat format) {
        super(definition, format);
    }

    /** The same with each aggregate's headers. */
    static final class WithHeaders<K, V> extends SessionView<K, AggregationWithHeaders<V>>
            implements SessionStoreWithHeaders<K, V> {
        WithHeaders(StoreDefinition<?> definition) {
            super(definition, DslStoreFormat.HEADERS);
        }
    }

    @Override
    public void put(Windowed<K> session, @Nullable V aggregate) {
        putAt(session.key(), aggregate, session.window().end(), session.window()::start);
    }

    @Override
    public void remove(Windowed<K> session) {
        put(session, null);
    }

    @Override
    public @Nullable V fetchSession(K key, long start, long end) {
        return getAt(key, end, start);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> findSessions(K key, long earliestEnd, long latestStart) {
        return rows(ofKey(key, Span.overlapping(earliestEnd, latestStart), false));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> findSessions(
            @Nullable K first, @Nullable K last, long earliestEnd, long latestStart) {
        return rows(ofKeys(first, last, Span.overlapping(earliestEnd, latestStart), false));
    }

    /** They come by end, and then by key. */
    @Override
    public KeyValueIterator<Windowed<K>, V> findSessions(long earliestEnd, long latestEnd) {
        List<Stored> sessions =
                ofKeys(null, null, Span.between(earliestEnd, latestEnd), false).drain();
        sessions.sort(Comparator.comparing(Stored::key, contents().timeline()::compareByTime));
        return rows(Cursor.of(sessions));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFindSessions(K key, long earliestEnd, long latestStart) {
        return rows(ofKey(key, Span.overlapping(earliestEnd, latestStart), true));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFindSessions(
            @Nullable K first, @Nullable K last, long earliestEnd, long latestStart) {
        return rows(ofKeys(first, last, Span.overlapping(earliestEnd, latestStart), true));
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetch(K key) {
        return findSessions(key, 0, Long.MAX_VALUE);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetch(@Nullable K first, @Nullable K last) {
        return findSessions(first, last, 0, Long.MAX_VALUE);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFetch(K key) {
        return backwardFindSessions(key, 0, Long.MAX_VALUE);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFetch(@Nullable K first, @Nullable K last) {
        return backwardFindSessions(first, last, 0, Long.MAX_VALUE);
    }

    @Override
    public ReadOnlySessionStore<K, V> readOnly(IsolationLevel level) {
        return isolated(level);
    }
}
