package dev.millrace.spring.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.spring.StoreUnavailableException;
import dev.millrace.spring.StreamsStores;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.SerdeCatalog.Place;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.errors.InvalidStateStorePartitionException;
import dev.millrace.streams.kstream.Windows;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.QueryableStoreType;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import dev.millrace.streams.state.ReadOnlySessionStore;
import dev.millrace.streams.state.ReadOnlyWindowStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Asks each local partition and merges the answers. An input may be partitioned in any way, so no key is routed. */
public final class LocalQueries implements StreamsStores {
    private static final long RETRY_NANOS = 20_000_000;

    private final Supplier<List<ConfiguredTopology>> topologies;
    private final StoreSource source;

    /** Reads the stores of these topologies. */
    public LocalQueries(Supplier<List<ConfiguredTopology>> topologies, StoreSource source) {
        this.topologies = topologies;
        this.source = source;
    }

    @Override
    public String topologyOf(String store) {
        return withStore(topologies.get(), store).name();
    }

    @Override
    public <K, V> KeyValues<K, V> keyValue(String topology, String store) {
        Reader<ReadOnlyKeyValueStore<K, V>> reader = new Reader<>(topology, store, QueryableStoreTypes.keyValueStore());
        return new KeyValues<>() {
            @Override
            public Optional<V> get(K key) {
                return reader
                        .ofKey(partition ->
                                Stream.ofNullable(partition.get(key)).toList())
                        .stream()
                        .findFirst();
            }

            @Override
            public List<KeyValue<K, V>> range(@Nullable K from, @Nullable K to, int limit) {
                Assert.isTrue(limit > 0, "The limit must be 1 or more.");
                return reader.read(partition -> first(limit, partition.range(from, to)), found -> false).stream()
                        .map(entry -> Map.entry(reader.bytesOf(entry.key), entry))
                        .sorted(Map.Entry.comparingByKey())
                        .limit(limit)
                        .map(Map.Entry::getValue)
                        .toList();
            }
        };
    }

    @Override
    public <K, V> Windows<K, V> window(String topology, String store) {
        Reader<ReadOnlyWindowStore<K, V>> reader = new Reader<>(topology, store, QueryableStoreTypes.windowStore());
        return new Windows<>() {
            @Override
            public Optional<V> get(K key, Instant start) {
                return fetch(key, start, start).stream().findFirst().map(window -> window.value);
            }

            @Override
            public List<KeyValue<Instant, V>> fetch(K key, Instant from, Instant to) {
                return reader.ofKey(partition -> first(Integer.MAX_VALUE, partition.fetch(key, from, to))).stream()
                        .map(window -> KeyValue.pair(Instant.ofEpochMilli(window.key), window.value))
                        .toList();
            }
        };
    }

    @Override
    public <K, V> Sessions<K, V> session(String topology, String store) {
        Reader<ReadOnlySessionStore<K, V>> reader = new Reader<>(topology, store, QueryableStoreTypes.sessionStore());
        return key -> reader.ofKey(partition -> first(Integer.MAX_VALUE, partition.fetch(key)));
    }

    private static <K, V> List<KeyValue<K, V>> first(int limit, KeyValueIterator<K, V> scan) {
        try (scan) {
            List<KeyValue<K, V>> entries = new ArrayList<>();
            while (entries.size() < limit && scan.hasNext()) {
                entries.add(scan.next());
            }
            return entries;
        }
    }

    private static ConfiguredTopology withStore(List<ConfiguredTopology> candidates, String store) {
        return ConfiguredTopology.theOneWith(
                candidates,
                "store",
                store,
                topology -> topology.places().stores().containsKey(store),
                topology -> topology.places().stores().keySet());
    }

    private final class Reader<T> {
        private final ConfiguredTopology topology;
        private final String store;
        private final QueryableStoreType<T> type;

        Reader(String topology, String store, QueryableStoreType<T> type) {
            this.topology = withStore(List.of(ConfiguredTopology.named(topologies.get(), topology)), store);
            this.store = store;
            this.type = type;
        }

        /** A key lives in one partition, so what is found here is the whole answer. */
        <R> List<R> ofKey(Function<T, List<R>> query) {
            return read(query, found -> !found.isEmpty());
        }

        <R> List<R> read(Function<T, List<R>> query, java.util.function.Predicate<List<R>> suffices) {
            long start = System.nanoTime();
            while (true) {
                try {
                    return readOnce(query, suffices);
                } catch (InvalidStateStoreException e) {
                    if (Duration.ofNanos(System.nanoTime() - start)
                                            .compareTo(topology.options().queriesWait())
                                    >= 0
                            || Thread.currentThread().isInterrupted()) {
                        throw new StoreUnavailableException(String.valueOf(e.getMessage()), e);
                    }
                    LockSupport.parkNanos(RETRY_NANOS);
                }
            }
        }

        private <R> List<R> readOnce(Function<T, List<R>> query, java.util.function.Predicate<List<R>> suffices) {
            boolean someAreElsewhere = false;
            List<R> found = new ArrayList<>();
            InvalidStateStoreException unready = null;
            for (T partition : source.open(topology, store, type)) {
                try {
                    found.addAll(query.apply(partition));
                } catch (InvalidStateStorePartitionException e) {
                    someAreElsewhere = true;
                } catch (InvalidStateStoreException e) {
                    unready = e;
                }
                if (suffices.test(found)) {
                    return found;
                }
            }
            if (unready != null) {
                throw unready;
            }
            if (someAreElsewhere) {
                throw new StoreUnavailableException(
                        "This instance does not have all of the store \"%s\". %s"
                                .formatted(store, source.whereabouts(topology, store)),
                        null);
            }
            return found;
        }

        @SuppressWarnings("unchecked")
        Bytes bytesOf(Object key) {
            Serde<Object> serde = (Serde<Object>)
                    requireNonNull(topology.serdes().settledFor(Place.STORE, store, true), "the store's key serde");
            String changelog =
                    topology.settings().get(StreamsConfig.APPLICATION_ID_CONFIG) + "-" + store + "-changelog";
            return Bytes.wrap(serde.serializer().serialize(changelog, new RecordHeaders(), key));
        }
    }
}
