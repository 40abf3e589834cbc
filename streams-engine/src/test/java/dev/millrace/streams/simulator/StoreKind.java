package dev.millrace.streams.simulator;

import dev.millrace.streams.internal.core.SessionWindow;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.simulator.Slots.Slot;
import dev.millrace.streams.state.AggregationWithHeaders;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.ValueTimestampHeaders;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.VersionedRecord;
import dev.millrace.streams.state.WindowStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;

/** Every kind of store that {@code Stores} builds, and one that a user supplies. */
enum StoreKind {
    KEY_VALUE,
    KEY_VALUE_TIMESTAMPED,
    KEY_VALUE_WITH_HEADERS,
    KEY_VALUE_IN_MEMORY,
    KEY_VALUE_LRU,
    KEY_VALUE_EXPIRING,
    KEY_VALUE_EXPIRING_IN_MEMORY,
    KEY_VALUE_OF_THE_USER,
    WINDOW,
    WINDOW_TIMESTAMPED,
    WINDOW_WITH_HEADERS,
    WINDOW_IN_MEMORY,
    WINDOW_WITH_DUPLICATES,
    WINDOW_WITH_DUPLICATES_IN_MEMORY,
    SESSION,
    SESSION_WITH_HEADERS,
    SESSION_IN_MEMORY,
    VERSIONED;

    private static final Duration RETENTION = Duration.ofMillis(Slots.RETENTION_MS);
    private static final Duration WIDTH = Duration.ofMillis(Slots.WIDTH_MS);
    private static final Serde<String> TEXT = Serdes.String();

    /** Whether the engine keeps it on its disk, so that it can do without a changelog. */
    boolean isOnDisk() {
        return !name().endsWith("IN_MEMORY") && this != KEY_VALUE_LRU && this != KEY_VALUE_OF_THE_USER;
    }

    boolean expires() {
        return this == KEY_VALUE_EXPIRING || this == KEY_VALUE_EXPIRING_IN_MEMORY;
    }

    boolean hasDuplicates() {
        return this == WINDOW_WITH_DUPLICATES || this == WINDOW_WITH_DUPLICATES_IN_MEMORY;
    }

    Slot slotOf(Input input) {
        return new Slot(input.key(), compareTo(WINDOW) < 0 ? 0 : input.time() - input.time() % Slots.WIDTH_MS);
    }

    StoreBuilder<?> builder(String name, Simulation run) {
        return switch (this) {
            case KEY_VALUE -> Stores.keyValueStoreBuilder(Stores.persistentKeyValueStore(name), TEXT, TEXT);
            case KEY_VALUE_TIMESTAMPED ->
                Stores.timestampedKeyValueStoreBuilder(Stores.persistentTimestampedKeyValueStore(name), TEXT, TEXT);
            case KEY_VALUE_WITH_HEADERS ->
                Stores.timestampedKeyValueStoreWithHeadersBuilder(
                        Stores.persistentTimestampedKeyValueStoreWithHeaders(name), TEXT, TEXT);
            case KEY_VALUE_IN_MEMORY -> Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(name), TEXT, TEXT);
            case KEY_VALUE_EXPIRING, KEY_VALUE_EXPIRING_IN_MEMORY ->
                (isOnDisk() ? KEY_VALUE : KEY_VALUE_IN_MEMORY)
                        .builder(name, run)
                        .withTimeToLive(Duration.ofMillis(Slots.LIFE_MS));
            case KEY_VALUE_LRU -> Stores.keyValueStoreBuilder(Stores.lruMap(name, Input.KEYS + 1), TEXT, TEXT);
            case KEY_VALUE_OF_THE_USER ->
                Stores.keyValueStoreBuilder(UsersStore.supplier(name, () -> run.stepping), TEXT, TEXT);
            case WINDOW, WINDOW_WITH_DUPLICATES ->
                Stores.windowStoreBuilder(
                        Stores.persistentWindowStore(name, RETENTION, WIDTH, hasDuplicates()), TEXT, TEXT);
            case WINDOW_TIMESTAMPED ->
                Stores.timestampedWindowStoreBuilder(
                        Stores.persistentTimestampedWindowStore(name, RETENTION, WIDTH, false), TEXT, TEXT);
            case WINDOW_WITH_HEADERS ->
                Stores.timestampedWindowStoreWithHeadersBuilder(
                        Stores.persistentTimestampedWindowStoreWithHeaders(name, RETENTION, WIDTH, false), TEXT, TEXT);
            case WINDOW_IN_MEMORY, WINDOW_WITH_DUPLICATES_IN_MEMORY ->
                Stores.windowStoreBuilder(
                        Stores.inMemoryWindowStore(name, RETENTION, WIDTH, hasDuplicates()), TEXT, TEXT);
            case SESSION -> Stores.sessionStoreBuilder(Stores.persistentSessionStore(name, RETENTION), TEXT, TEXT);
            case SESSION_WITH_HEADERS ->
                Stores.sessionStoreWithHeadersBuilder(
                        Stores.persistentSessionStoreWithHeaders(name, RETENTION), TEXT, TEXT);
            case SESSION_IN_MEMORY ->
                Stores.sessionStoreBuilder(Stores.inMemorySessionStore(name, RETENTION), TEXT, TEXT);
            case VERSIONED ->
                Stores.versionedKeyValueStoreBuilder(
                        Stores.persistentVersionedKeyValueStore(name, RETENTION), TEXT, TEXT);
        };
    }

    @SuppressWarnings("unchecked")
    Slots slots(StateStore store, Feed feed) {
        if (store instanceof KeyValueStore<?, ?> keyValues) {
            return new KeyValues((KeyValueStore<String, Object>) keyValues);
        } else if (store instanceof WindowStore<?, ?> windows) {
            return new InWindows((WindowStore<String, Object>) windows);
        } else if (store instanceof SessionStore<?, ?> sessions) {
            return new Sessions((SessionStore<String, Object>) sessions);
        }
        return new Versions((VersionedKeyValueStore<String, Object>) store, feed);
    }

    /** Adds the timestamp and the headers that the kind keeps. They follow from the text, so a read can check them. */
    private Object wrap(String text) {
        return switch (this) {
            case KEY_VALUE_TIMESTAMPED, WINDOW_TIMESTAMPED -> ValueAndTimestamp.make(text, text.length());
            case KEY_VALUE_WITH_HEADERS, WINDOW_WITH_HEADERS ->
                ValueTimestampHeaders.make(text, text.length(), headersOf(text));
            case SESSION_WITH_HEADERS -> AggregationWithHeaders.make(text, headersOf(text));
            default -> text;
        };
    }

    private String unwrap(Object value) {
        String text;
        if (value instanceof ValueAndTimestamp<?> timestamped) {
            text = (String) timestamped.value();
        } else if (value instanceof ValueTimestampHeaders<?> withHeaders) {
            text = (String) withHeaders.value();
        } else if (value instanceof AggregationWithHeaders<?> session) {
            text = (String) session.aggregation();
        } else {
            return (String) value;
        }
        if (!value.equals(wrap(text))) {
            throw new IllegalStateException("The store has changed the timestamp or the headers of " + text.strip());
        }
        return text;
    }

    private static Headers headersOf(String text) {
        return new RecordHeaders().add("length", new byte[] {(byte) text.length()});
    }

    private abstract class InStore implements Slots {
        abstract void put(Slot slot, Object value);

        @Override
        public void append(Slot slot, String before, int id, boolean heavy) {
            put(slot, wrap(slot.value(Slot.concat(hasDuplicates() ? null : before, "," + id + ","), heavy)));
        }

        @Override
        public void delete(Slot slot) {
            put(slot, null);
        }

        final Map<Slot, String> collect(KeyValueIterator<?, Object> rows) {
            Map<Slot, String> all = new HashMap<>();
            try (rows) {
                rows.forEachRemaining(row -> {
                    String value = unwrap(row.value);
                    all.merge(Slot.of(value), Slot.ids(value), Slot::concat);
                });
            }
            return all;
        }
    }

    private final class KeyValues extends InStore {
        private final KeyValueStore<String, Object> store;

        KeyValues(KeyValueStore<String, Object> store) {
            this.store = store;
        }

        @Override
        void put(Slot slot, Object value) {
            store.put(slot.key(), value);
        }

        @Override
        public String read(Slot slot) {
            return Slot.ids(unwrap(store.get(slot.key())));
        }

        @Override
        public Map<Slot, String> all() {
            return collect(store.all());
        }
    }

    private final class InWindows extends InStore {
        private final WindowStore<String, Object> store;

        InWindows(WindowStore<String, Object> store) {
            this.store = store;
        }

        @Override
        void put(Slot slot, Object value) {
            store.put(slot.key(), value, slot.time());
        }

        @Override
        public String read(Slot slot) {
            return hasDuplicates()
                    ? collect(store.fetch(slot.key(), slot.time(), slot.time())).get(slot)
                    : Slot.ids(unwrap(store.fetch(slot.key(), slot.time())));
        }

        @Override
        public Map<Slot, String> all() {
            return collect(store.all());
        }
    }

    private final class Sessions extends InStore {
        private final SessionStore<String, Object> store;

        Sessions(SessionStore<String, Object> store) {
            this.store = store;
        }

        @Override
        void put(Slot slot, Object value) {
            store.put(new Windowed<>(slot.key(), new SessionWindow(slot.time() - 5, slot.time())), value);
        }

        @Override
        public String read(Slot slot) {
            return Slot.ids(unwrap(store.fetchSession(slot.key(), slot.time() - 5, slot.time())));
        }

        @Override
        public Map<Slot, String> all() {
            return collect(store.fetch("a", "z"));
        }
    }

    /** A slot is the version that starts at its time. Such a store has no scan, so the slots are asked for in turn. */
    private final class Versions extends InStore {
        private final VersionedKeyValueStore<String, Object> store;
        private final Feed feed;
        private long lastTime;

        Versions(VersionedKeyValueStore<String, Object> store, Feed feed) {
            this.feed = feed;
            this.store = store;
        }

        @Override
        void put(Slot slot, Object value) {
            store.put(slot.key(), value, slot.time());
            lastTime = Math.max(lastTime, slot.time());
        }

        @Override
        public String read(Slot slot) {
            VersionedRecord<Object> version = store.get(slot.key(), slot.time());
            return version == null || version.timestamp() != slot.time() ? null : Slot.ids(unwrap(version.value()));
        }

        @Override
        public Map<Slot, String> all() {
            Map<Slot, String> all = new HashMap<>();
            for (int key = 0; key <= Input.KEYS; key++) {
                for (long time = feed.latestTime(); time > lastTime - RETENTION_MS - WIDTH_MS; ) {
                    VersionedRecord<Object> version = store.get(Input.key(key), time);
                    if (version != null) {
                        String value = unwrap(version.value());
                        all.put(Slot.of(value), Slot.ids(value));
                    }
                    time = version != null ? version.timestamp() - 1 : time - WIDTH_MS;
                }
            }
            return all;
        }
    }
}
