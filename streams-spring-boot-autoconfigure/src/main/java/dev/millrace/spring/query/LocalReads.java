package dev.millrace.spring.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.spring.query.Answer.Row;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.errors.InvalidStateStorePartitionException;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.QueryableStoreType;
import dev.millrace.streams.state.QueryableStoreTypes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.utils.Bytes;

/** Puts a query to those of the wanted partitions that this instance has. It never waits. */
record LocalReads(StoreSource source, Store store, Query query, boolean standby) {
    /** A partition's scan, at its next entry. */
    private record Head(Bytes order, Row row, KeyValueIterator<Object, Object> rest) {}

    Answer answer(List<Integer> partitions) {
        Set<Integer> answered = new HashSet<>();
        List<KeyValueIterator<Object, Object>> scans = new ArrayList<>();
        String trouble = null;
        try {
            for (int partition : partitions) {
                try {
                    if (query.isScan()) {
                        scans.add(open(QueryableStoreTypes.keyValueStore(), partition)
                                .range(query.key(), query.lastKey()));
                    } else {
                        List<Row> rows = rowsOf(requireNonNull(query.key()), partition);
                        if (!rows.isEmpty()) {
                            return new Answer(rows, Set.of(partition), null);
                        }
                    }
                    answered.add(partition);
                } catch (InvalidStateStoreException e) {
                    trouble = e instanceof InvalidStateStorePartitionException ? trouble : e.getMessage();
                }
            }
            return new Answer(merge(scans), answered, trouble);
        } catch (InvalidStateStoreException closedMidway) {
            return Answer.none(closedMidway.getMessage());
        } finally {
            scans.forEach(KeyValueIterator::close);
        }
    }

    private List<Row> rowsOf(Object key, int partition) {
        return switch (query.kind()) {
            case WINDOWS ->
                all(
                        open(QueryableStoreTypes.windowStore(), partition).fetch(key, query.from(), query.to()),
                        window -> new Row(key, window.value, window.key, window.key));
            case SESSIONS ->
                all(
                        open(QueryableStoreTypes.sessionStore(), partition).fetch(key),
                        session -> new Row(
                                key,
                                session.value,
                                session.key.window().start(),
                                session.key.window().end()));
            default ->
                Stream.ofNullable(open(QueryableStoreTypes.keyValueStore(), partition)
                                .get(key))
                        .map(value -> new Row(key, value, 0, 0))
                        .toList();
        };
    }

    private <T> T open(QueryableStoreType<T> type, int partition) {
        return source.open(store.topology().name(), store.name(), new RightKind<>(type), partition, standby);
    }

    /** A page never ends between two partitions' entries of one key, since the next one begins after that key. */
    private List<Row> merge(List<KeyValueIterator<Object, Object>> scans) {
        PriorityQueue<Head> heads = new PriorityQueue<>(Comparator.comparing(Head::order));
        scans.forEach(scan -> advance(scan, heads));
        Bytes last = query.kind() == Query.Kind.NEXT_PAGE ? store.orderOf(requireNonNull(query.key())) : null;
        List<Row> rows = new ArrayList<>();
        int keys = 0;
        for (Head head = heads.poll(); head != null; head = heads.poll()) {
            if (!head.order.equals(last) && ++keys > query.limit()) {
                break;
            }
            if (keys > 0) {
                rows.add(head.row);
            }
            last = head.order;
            advance(head.rest, heads);
        }
        return rows;
    }

    private void advance(KeyValueIterator<Object, Object> scan, PriorityQueue<Head> heads) {
        if (scan.hasNext()) {
            KeyValue<Object, Object> entry = scan.next();
            heads.add(new Head(store.orderOf(entry.key), new Row(entry.key, entry.value, 0, 0), scan));
        }
    }

    private static <K> List<Row> all(KeyValueIterator<K, Object> scan, Function<KeyValue<K, Object>, Row> row) {
        try (scan) {
            List<Row> rows = new ArrayList<>();
            scan.forEachRemaining(entry -> rows.add(row.apply(entry)));
            return rows;
        }
    }
}
