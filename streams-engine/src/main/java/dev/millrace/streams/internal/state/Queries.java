package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.api.ReadOnlyRecord;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.query.KeyQuery;
import dev.millrace.streams.query.MultiVersionedKeyQuery;
import dev.millrace.streams.query.Position;
import dev.millrace.streams.query.PositionBound;
import dev.millrace.streams.query.Query;
import dev.millrace.streams.query.QueryConfig;
import dev.millrace.streams.query.QueryResult;
import dev.millrace.streams.query.RangeQuery;
import dev.millrace.streams.query.ResultOrder;
import dev.millrace.streams.query.TimestampedKeyQuery;
import dev.millrace.streams.query.TimestampedKeyWithHeadersQuery;
import dev.millrace.streams.query.TimestampedRangeQuery;
import dev.millrace.streams.query.TimestampedRangeWithHeadersQuery;
import dev.millrace.streams.query.TimestampedWindowKeyWithHeadersQuery;
import dev.millrace.streams.query.TimestampedWindowRangeWithHeadersQuery;
import dev.millrace.streams.query.VersionedKeyQuery;
import dev.millrace.streams.query.WindowKeyQuery;
import dev.millrace.streams.query.WindowRangeQuery;
import dev.millrace.streams.state.AggregationWithHeaders;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.ReadOnlyRecordIterator;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.TimestampedBytesStore;
import dev.millrace.streams.state.ValueTimestampHeaders;
import dev.millrace.streams.state.VersionedRecord;
import dev.millrace.streams.state.VersionedRecordIterator;
import dev.millrace.streams.state.WindowStore;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** Answers the typed queries on the built-in views. What they do not know goes to the user's store beneath, if any. */
@SuppressWarnings("unchecked") // A query's type parameters are the caller's word for what the store holds.
final class Queries {
    private static final Object UNKNOWN = new Object();

    private Queries() {}

    static <R> QueryResult<R> answer(View<?> store, Query<R> query, PositionBound bound, QueryConfig config) {
        long start = System.nanoTime();
        int partition = store.contents().host.taskId().partition();
        // The position is read first, so the answer is at least as new as it says.
        Position position = store.getPosition();
        QueryResult<R> result = hasReached(position, bound, partition)
                ? run(store, query, config)
                : QueryResult.notUpToBound(position, bound, partition);
        result.setPosition(position);
        if (config.isCollectExecutionInfo()) {
            result.addExecutionInfo(
                    "Handled by the store \"%s\" in %d ns".formatted(store.name(), System.nanoTime() - start));
        }
        return result;
    }

    /** A bound concerns the task's own partition, and those others that a global store has read. */
    private static boolean hasReached(Position position, PositionBound bound, int own) {
        for (String topic : bound.position().getTopics()) {
            Map<Integer, Long> reached = position.getPartitionPositions(topic);
            for (Map.Entry<Integer, Long> wanted :
                    bound.position().getPartitionPositions(topic).entrySet()) {
                long otherwise = wanted.getKey() == own ? -1 : Long.MAX_VALUE;
                if (reached.getOrDefault(wanted.getKey(), otherwise) < wanted.getValue()) {
                    return false;
                }
            }
        }
        return true;
    }

    private static <R> QueryResult<R> run(View<?> store, Query<R> query, QueryConfig config) {
        Guest guest = store.contents().guest;
        Object answer = UNKNOWN;
        if (store instanceof KeyValueView) {
            answer = ofKeyValues(store, query);
        } else if (store instanceof WindowView) {
            answer = ofWindows(store, query);
        } else if (store instanceof SessionView) {
            answer = ofSessions(store, query);
        } else if (query instanceof VersionedKeyQuery || query instanceof MultiVersionedKeyQuery) {
            return (QueryResult<R>)
                    (guest == null ? ofVersions(store, query) : ofUsersVersions(store, guest.store(), query, config));
        }
        if (answer != UNKNOWN) {
            return QueryResult.forResult((R) answer);
        }
        return guest == null
                ? QueryResult.forUnknownQueryType(query, store)
                : guest.store().query(query, PositionBound.unbounded(), config);
    }

    private static @Nullable Object ofKeyValues(View<?> store, Query<?> query) {
        KeyValueStore<Object, Object> plain = (KeyValueStore<Object, Object>) Views.plain(store);
        if (query instanceof KeyQuery<?, ?> one) {
            return plain.get(one.getKey());
        } else if (query instanceof RangeQuery<?, ?> many) {
            return range(plain, many.getLowerBound(), many.getUpperBound(), many.resultOrder());
        } else if (store.format == DslStoreFormat.PLAIN) {
            return UNKNOWN;
        }
        KeyValueStore<Object, Object> timestamped = (KeyValueStore<Object, Object>) Views.timestamped(store);
        if (query instanceof TimestampedKeyQuery<?, ?> one) {
            return timestamped.get(one.key());
        } else if (query instanceof TimestampedRangeQuery<?, ?> many) {
            return range(timestamped, many.lowerBound(), many.upperBound(), many.resultOrder());
        } else if (store.format == DslStoreFormat.TIMESTAMPED) {
            return UNKNOWN;
        }
        KeyValueStore<Object, Object> whole = (KeyValueStore<Object, Object>) store;
        if (query instanceof TimestampedKeyWithHeadersQuery<?, ?> one) {
            Object found = whole.get(one.key());
            return found == null ? null : recordOf(one.key(), found);
        } else if (query instanceof TimestampedRangeWithHeadersQuery<?, ?> many) {
            return records(range(whole, many.lowerBound(), many.upperBound(), many.resultOrder()));
        }
        return UNKNOWN;
    }

    private static Object ofWindows(View<?> store, Query<?> query) {
        WindowStore<Object, Object> windows = (WindowStore<Object, Object>)
                (keepsTimestamps(store.contents()) ? Views.timestamped(store) : Views.plain(store));
        WindowStore<Object, Object> whole = (WindowStore<Object, Object>) store;
        boolean hasHeaders = store.format == DslStoreFormat.HEADERS;
        if (query instanceof WindowKeyQuery<?, ?> one) {
            return windows.fetch(
                    one.getKey(),
                    one.getTimeFrom().orElseThrow(),
                    one.getTimeTo().orElseThrow());
        } else if (query instanceof WindowRangeQuery<?, ?> many && many.getKey().isEmpty()) {
            return windows.fetchAll(
                    many.getTimeFrom().orElseThrow(), many.getTimeTo().orElseThrow());
        } else if (hasHeaders && query instanceof TimestampedWindowKeyWithHeadersQuery<?, ?> one) {
            Span span = Span.between(millis(one.timeFrom(), 0), millis(one.timeTo(), Long.MAX_VALUE));
            return records(store.rows(((WindowView<Object, ?>) store).ofKey(one.key(), span, false)));
        } else if (hasHeaders
                && query instanceof TimestampedWindowRangeWithHeadersQuery<?, ?> many
                && many.key().isEmpty()) {
            return records(
                    whole.fetchAll(many.timeFrom().orElseThrow(), many.timeTo().orElseThrow()));
        }
        return UNKNOWN;
    }

    private static Object ofSessions(View<?> store, Query<?> query) {
        if (query instanceof WindowRangeQuery<?, ?> one && one.getKey().isPresent()) {
            return ((SessionStore<Object, Object>) Views.plain(store))
                    .fetch(one.getKey().get());
        } else if (store.format == DslStoreFormat.HEADERS
                && query instanceof TimestampedWindowRangeWithHeadersQuery<?, ?> one
                && one.key().isPresent()) {
            return records(
                    ((SessionStore<Object, Object>) store).fetch(one.key().get()));
        }
        return UNKNOWN;
    }

    private static QueryResult<?> ofVersions(View<?> store, Query<?> query) {
        Versions versions = requireNonNull(store.contents().versions);
        if (query instanceof VersionedKeyQuery<?, ?> one) {
            long time = millis(one.asOfTimestamp(), Long.MAX_VALUE);
            List<VersionedRecord<byte[]>> valid =
                    versions.between(store.entries(), store.keyBytes(one.key()), time, time, 1);
            return QueryResult.forResult(valid.isEmpty() ? null : VersionedView.decode(valid.get(0), store.contents()));
        }
        MultiVersionedKeyQuery<?, ?> many = (MultiVersionedKeyQuery<?, ?>) query;
        long from = millis(many.fromTime(), Long.MIN_VALUE);
        long to = millis(many.toTime(), Long.MAX_VALUE);
        if (from > to) {
            throw new IllegalArgumentException("The query's fromTime is after its toTime. Swap them.");
        }
        List<VersionedRecord<byte[]>> found =
                versions.between(store.entries(), store.keyBytes(many.key()), from, to, Integer.MAX_VALUE);
        if (many.resultOrder() != ResultOrder.ASCENDING) {
            Collections.reverse(found);
        }
        return QueryResult.forResult(new VersionRows(found.iterator(), store.contents(), () -> {}));
    }

    /** A store of bytes has no other way to list versions, so it is asked the same in bytes. */
    private static QueryResult<?> ofUsersVersions(
            View<?> store, StateStore beneath, Query<?> query, QueryConfig config) {
        if (query instanceof VersionedKeyQuery<?, ?> one) {
            VersionedKeyQuery<Bytes, byte[]> raw = VersionedKeyQuery.withKey(Bytes.wrap(store.keyBytes(one.key())));
            QueryResult<VersionedRecord<byte[]>> result =
                    beneath.query(one.asOfTimestamp().map(raw::asOf).orElse(raw), PositionBound.unbounded(), config);
            return result.isFailure()
                    ? result
                    : QueryResult.forResult(VersionedView.decode(result.getResult(), store.contents()));
        }
        MultiVersionedKeyQuery<?, ?> many = (MultiVersionedKeyQuery<?, ?>) query;
        MultiVersionedKeyQuery<Bytes, byte[]> raw = MultiVersionedKeyQuery.<Bytes, byte[]>withKey(
                        Bytes.wrap(store.keyBytes(many.key())))
                .fromTime(many.fromTime().orElse(null))
                .toTime(many.toTime().orElse(null));
        QueryResult<VersionedRecordIterator<byte[]>> result = beneath.query(
                many.resultOrder() == ResultOrder.ASCENDING
                        ? raw.withAscendingTimestamps()
                        : raw.withDescendingTimestamps(),
                PositionBound.unbounded(),
                config);
        VersionedRecordIterator<byte[]> rows = result.isFailure() ? null : result.getResult();
        return rows == null ? result : QueryResult.forResult(new VersionRows(rows, store.contents(), rows::close));
    }

    /** In Kafka Streams this decides whether a query of windows gives values or pairs, so callers depend on it. */
    private static boolean keepsTimestamps(Contents contents) {
        return contents.guest == null
                ? contents.storage.keeps() != DslStoreFormat.PLAIN
                : !contents.guest.store().persistent() || contents.guest.store() instanceof TimestampedBytesStore;
    }

    private static KeyValueIterator<Object, Object> range(
            KeyValueStore<Object, Object> store, Optional<?> lower, Optional<?> upper, ResultOrder order) {
        return order == ResultOrder.DESCENDING
                ? store.reverseRange(lower.orElse(null), upper.orElse(null))
                : store.range(lower.orElse(null), upper.orElse(null));
    }

    private static long millis(Optional<Instant> time, long otherwise) {
        return time.map(given -> Durations.millis(given, "The time of a query")).orElse(otherwise);
    }

    private static ReadOnlyRecord<Object, Object> recordOf(Object key, Object stored) {
        if (stored instanceof AggregationWithHeaders<?> session) {
            return new Record<>(
                    key, session.aggregation(), ((Windowed<?>) key).window().end(), session.headers());
        }
        ValueTimestampHeaders<?> found = (ValueTimestampHeaders<?>) stored;
        return new Record<>(key, found.value(), found.timestamp(), found.headers());
    }

    private static ReadOnlyRecordIterator<Object, Object> records(KeyValueIterator<?, ?> rows) {
        return new RecordRows(rows);
    }

    private record RecordRows(KeyValueIterator<?, ?> rows) implements ReadOnlyRecordIterator<Object, Object> {
        @Override
        public boolean hasNext() {
            return rows.hasNext();
        }

        @Override
        public ReadOnlyRecord<Object, Object> next() {
            KeyValue<?, ?> row = rows.next();
            return recordOf(row.key, row.value);
        }

        @Override
        public void close() {
            rows.close();
        }
    }

    private record VersionRows(Iterator<VersionedRecord<byte[]>> rows, Contents contents, Runnable onClose)
            implements VersionedRecordIterator<Object> {
        @Override
        public boolean hasNext() {
            return rows.hasNext();
        }

        @Override
        public VersionedRecord<Object> next() {
            return Nulls.allow(VersionedView.decode(rows.next(), contents));
        }

        @Override
        public void close() {
            onClose.run();
        }
    }
}
