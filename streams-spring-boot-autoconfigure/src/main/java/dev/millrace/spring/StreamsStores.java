package dev.millrace.spring;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.kstream.Windowed;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads state stores, from any thread. With {@code streams.queries.secret} set, it asks the instance that has the key.
 *
 * <pre>{@code
 * Optional<Long> total = stores.<String, Long>keyValue("totals").get("anvil");
 * }</pre>
 *
 * <p>A reader may be kept: it follows its store through rebalances and restarts. A read waits through a rebalance for
 * {@code streams.queries.wait}, and then throws {@link StoreUnavailableException}. So does a read whose answer may lie
 * on an instance that cannot be asked; it is never answered with an empty or a partial result.
 */
public interface StreamsStores {
    /**
     * Reads a key-value store.
     *
     * @throws IllegalArgumentException unless exactly one topology has a store of this name
     */
    default <K, V> KeyValues<K, V> keyValue(String store) {
        return keyValue(topologyOf(store), store);
    }

    /** Reads a key-value store of the topology with this bean name. */
    <K, V> KeyValues<K, V> keyValue(String topology, String store);

    /** Reads a window store, under the same rule as {@link #keyValue(String)}. */
    default <K, V> Windows<K, V> window(String store) {
        return window(topologyOf(store), store);
    }

    /** Reads a window store of the topology with this bean name. */
    <K, V> Windows<K, V> window(String topology, String store);

    /** Reads a session store, under the same rule as {@link #keyValue(String)}. */
    default <K, V> Sessions<K, V> session(String store) {
        return session(topologyOf(store), store);
    }

    /** Reads a session store of the topology with this bean name. */
    <K, V> Sessions<K, V> session(String topology, String store);

    /**
     * The bean name of the topology that has this store.
     *
     * @throws IllegalArgumentException if none has, or several
     */
    String topologyOf(String store);

    /** Reads a key-value store. */
    interface KeyValues<K, V> {
        /** The key's value. */
        Optional<V> get(K key);

        /** The first entries from one key to the other, both included, in the order of their bytes. Null leaves an end open. */
        List<KeyValue<K, V>> range(@Nullable K from, @Nullable K to, int limit);

        /**
         * All entries between the keys, in the same order. They are read page by page as the stream is consumed, so they
         * are no snapshot, and any page may throw {@link StoreUnavailableException}. The stream need not be closed.
         */
        Stream<KeyValue<K, V>> scan(@Nullable K from, @Nullable K to);
    }

    /** Reads a session store. */
    interface Sessions<K, V> {
        /** The key's sessions, earliest first. */
        List<KeyValue<Windowed<K>, V>> fetch(K key);
    }

    /** Reads a window store. */
    interface Windows<K, V> {
        /** The key's value in the window that starts at this time. */
        Optional<V> get(K key, Instant start);

        /** The key's values in the windows that start between these times, both included, oldest first. */
        List<KeyValue<Instant, V>> fetch(K key, Instant from, Instant to);
    }
}
