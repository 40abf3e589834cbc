package dev.millrace.spring.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.spring.StreamsStores;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.query.Answer.Row;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.SessionWindowedDeserializer;
import dev.millrace.streams.kstream.Window;
import dev.millrace.streams.kstream.Windowed;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Turns the readers' calls into queries, and the rows back into their types. */
@SuppressWarnings("unchecked") // The caller says what the keys and values are.
public final class RoutedStores implements StreamsStores {
    private static final int PAGE_KEYS = 1_000;

    private final Supplier<List<ConfiguredTopology>> topologies;
    private final StoreSource source;
    private final @Nullable Peers peers;

    /** Reads the stores of these topologies, and with no peers only the source's. */
    public RoutedStores(Supplier<List<ConfiguredTopology>> topologies, StoreSource source, @Nullable Peers peers) {
        this.topologies = topologies;
        this.source = source;
        this.peers = peers;
    }

    @Override
    public String topologyOf(String store) {
        return withStore(topologies.get(), store).name();
    }

    @Override
    public <K, V> KeyValues<K, V> keyValue(String topology, String name) {
        Store store = store(topology, name);
        return new KeyValues<>() {
            @Override
            public Optional<V> get(K key) {
                return rows(store, Query.ofKey(Query.Kind.VALUE, key))
                        .findFirst()
                        .map(row -> (V) row.value());
            }

            @Override
            public List<KeyValue<K, V>> range(@Nullable K from, @Nullable K to, int limit) {
                Assert.isTrue(limit > 0, "The limit must be 1 or more.");
                return scan(from, to, Math.min(limit, PAGE_KEYS)).limit(limit).toList();
            }

            @Override
            public Stream<KeyValue<K, V>> scan(@Nullable K from, @Nullable K to) {
                return scan(from, to, PAGE_KEYS);
            }

            private Stream<KeyValue<K, V>> scan(@Nullable K from, @Nullable K to, int pageKeys) {
                Iterator<Row> rows = new Pages(store, Query.page(Query.Kind.FIRST_PAGE, from, to, pageKeys));
                return StreamSupport.stream(Spliterators.spliteratorUnknownSize(rows, Spliterator.ORDERED), false)
                        .map(row -> KeyValue.pair((K) row.key(), (V) row.value()));
            }
        };
    }

    @Override
    public <K, V> Windows<K, V> window(String topology, String name) {
        Store store = store(topology, name);
        return new Windows<>() {
            @Override
            public Optional<V> get(K key, Instant start) {
                return fetch(key, start, start).stream().findFirst().map(window -> window.value);
            }

            @Override
            public List<KeyValue<Instant, V>> fetch(K key, Instant from, Instant to) {
                return rows(store, Query.ofKey(Query.Kind.WINDOWS, key, from, to))
                        .map(row -> KeyValue.pair(Instant.ofEpochMilli(row.start()), (V) row.value()))
                        .toList();
            }
        };
    }

    @Override
    public <K, V> Sessions<K, V> session(String topology, String name) {
        Store store = store(topology, name);
        return key -> rows(store, Query.ofKey(Query.Kind.SESSIONS, key))
                .map(row -> KeyValue.pair(new Windowed<>(key, sessionOf(row)), (V) row.value()))
                .toList();
    }

    /** Windows of different classes are never equal, and only this makes one of the engine's class. */
    private static Window sessionOf(Row row) {
        byte[] times = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(row.end())
                .putLong(row.start())
                .array();
        return requireNonNull(new SessionWindowedDeserializer<>(new ByteArrayDeserializer()).deserialize("", times))
                .window();
    }

    private Stream<Row> rows(Store store, Query query) {
        return new Route(source, peers, store, query).rows().stream();
    }

    private Store store(String topology, String name) {
        return new Store(withStore(List.of(ConfiguredTopology.named(topologies.get(), topology)), name), name);
    }

    private static ConfiguredTopology withStore(List<ConfiguredTopology> candidates, String store) {
        return ConfiguredTopology.theOneWith(
                candidates,
                "store",
                store,
                topology -> topology.places().stores().containsKey(store),
                topology -> topology.places().stores().keySet());
    }

    /** A scan, which reads its next page only when that is needed, and holds nothing open in between. */
    private final class Pages implements Iterator<Row> {
        private final Store store;
        private @Nullable Query next;
        private Iterator<Row> page = Collections.emptyIterator();

        Pages(Store store, Query first) {
            this.store = store;
            this.next = first;
        }

        @Override
        public boolean hasNext() {
            Query query = next;
            if (!page.hasNext() && query != null) {
                // Each instance gives a full page, so only the first keys of them all are sure to have no gap.
                List<Row> rows = rows(store, query)
                        .collect(Collectors.groupingBy(
                                row -> store.orderOf(row.key()), TreeMap::new, Collectors.toList()))
                        .values()
                        .stream()
                        .limit(query.limit())
                        .flatMap(List::stream)
                        .toList();
                next = rows.size() < query.limit()
                        ? null
                        : Query.page(
                                Query.Kind.NEXT_PAGE, rows.get(rows.size() - 1).key(), query.lastKey(), query.limit());
                page = rows.iterator();
            }
            return page.hasNext();
        }

        @Override
        public Row next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            return page.next();
        }
    }
}
