package dev.millrace.verification.stores.millrace;

import dev.millrace.streams.state.HeadersBytesStore;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.SessionBytesStoreSupplier;
import dev.millrace.streams.state.SessionStore;
import dev.millrace.streams.state.StoreBuilder;
import dev.millrace.streams.state.StoreSupplier;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.state.TimestampedBytesStore;
import dev.millrace.streams.state.VersionedBytesStore;
import dev.millrace.streams.state.VersionedBytesStoreSupplier;
import dev.millrace.streams.state.WindowBytesStoreSupplier;
import dev.millrace.streams.state.WindowStore;
import dev.millrace.verification.stores.Setup;
import dev.millrace.verification.stores.Setup.Format;
import dev.millrace.verification.stores.Setup.Kind;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;

/** Makes the store that a setup describes. */
final class Builders {
    static final Duration SIZE = Duration.ofSeconds(10);

    private static final Serde<String> TEXT = Serdes.String();

    private final String name;
    private final Setup setup;
    private final Format keeps;
    private final Duration retention;
    private final Consumer<String> beneath;

    /** The consumer hears of each value that a user's store is given. */
    Builders(String name, Setup setup, Consumer<String> beneath) {
        this.name = name;
        this.setup = setup;
        this.keeps = setup.isUsers() ? Format.PLAIN : setup.keeps();
        this.retention = Duration.ofMillis(setup.retentionMs());
        this.beneath = beneath;
    }

    StoreBuilder<?> build() {
        StoreBuilder<?> builder = switch (setup.kind()) {
            case KEY_VALUE, LRU ->
                keyValues(users(KeyValueBytesStoreSupplier.class, keyValueSupplier(), KeyValueStore.class));
            case WINDOW, DUPLICATES ->
                windows(users(WindowBytesStoreSupplier.class, windowSupplier(), WindowStore.class));
            case SESSION -> sessions(users(SessionBytesStoreSupplier.class, sessionSupplier(), SessionStore.class));
            case VERSIONED ->
                Stores.versionedKeyValueStoreBuilder(
                        users(
                                VersionedBytesStoreSupplier.class,
                                Stores.persistentVersionedKeyValueStore(name, retention),
                                VersionedBytesStore.class),
                        TEXT,
                        TEXT);
        };
        return setup.cached() ? builder.withCachingEnabled() : builder;
    }

    private KeyValueBytesStoreSupplier keyValueSupplier() {
        if (!setup.isPersistent()) {
            return setup.kind() == Kind.LRU ? Stores.lruMap(name, 3) : Stores.inMemoryKeyValueStore(name);
        }
        return switch (keeps) {
            case PLAIN -> Stores.persistentKeyValueStore(name);
            case TIMESTAMPED -> Stores.persistentTimestampedKeyValueStore(name);
            case HEADERS -> Stores.persistentTimestampedKeyValueStoreWithHeaders(name);
        };
    }

    private WindowBytesStoreSupplier windowSupplier() {
        boolean duplicates = setup.kind() == Kind.DUPLICATES;
        if (!setup.isPersistent()) {
            return Stores.inMemoryWindowStore(name, retention, SIZE, duplicates);
        }
        return switch (keeps) {
            case PLAIN -> Stores.persistentWindowStore(name, retention, SIZE, duplicates);
            case TIMESTAMPED -> Stores.persistentTimestampedWindowStore(name, retention, SIZE, duplicates);
            case HEADERS -> Stores.persistentTimestampedWindowStoreWithHeaders(name, retention, SIZE, duplicates);
        };
    }

    private SessionBytesStoreSupplier sessionSupplier() {
        if (!setup.isPersistent()) {
            return Stores.inMemorySessionStore(name, retention);
        }
        return keeps == Format.HEADERS
                ? Stores.persistentSessionStoreWithHeaders(name, retention)
                : Stores.persistentSessionStore(name, retention);
    }

    private StoreBuilder<?> keyValues(KeyValueBytesStoreSupplier supplier) {
        return switch (setup.shows()) {
            case PLAIN -> Stores.keyValueStoreBuilder(supplier, TEXT, TEXT);
            case TIMESTAMPED -> Stores.timestampedKeyValueStoreBuilder(supplier, TEXT, TEXT);
            case HEADERS -> Stores.timestampedKeyValueStoreWithHeadersBuilder(supplier, TEXT, TEXT);
        };
    }

    private StoreBuilder<?> windows(WindowBytesStoreSupplier supplier) {
        return switch (setup.shows()) {
            case PLAIN -> Stores.windowStoreBuilder(supplier, TEXT, TEXT);
            case TIMESTAMPED -> Stores.timestampedWindowStoreBuilder(supplier, TEXT, TEXT);
            case HEADERS -> Stores.timestampedWindowStoreWithHeadersBuilder(supplier, TEXT, TEXT);
        };
    }

    private StoreBuilder<?> sessions(SessionBytesStoreSupplier supplier) {
        return setup.shows() == Format.HEADERS
                ? Stores.sessionStoreWithHeadersBuilder(supplier, TEXT, TEXT)
                : Stores.sessionStoreBuilder(supplier, TEXT, TEXT);
    }

    /** A supplier that neither engine can tell from a user's. Its stores carry the mark of what they keep. */
    <S extends StoreSupplier<?>> S users(Class<S> type, S builtIn, Class<?> storeType) {
        if (!setup.isUsers()) {
            return builtIn;
        }
        List<Class<?>> types = new ArrayList<>(List.of(storeType));
        if (setup.isPersistent() && setup.keeps() != Format.PLAIN) {
            types.add(setup.keeps() == Format.HEADERS ? HeadersBytesStore.class : TimestampedBytesStore.class);
        }
        return type.cast(proxy(
                List.of(type),
                (supplier, method, arguments) -> method.getName().equals("get")
                        ? store(builtIn.get(), types)
                        : call(builtIn, method, arguments)));
    }

    private Object store(Object builtIn, List<Class<?>> types) {
        return proxy(types, (store, method, arguments) -> {
            Object result = call(builtIn, method, arguments);
            boolean wrote =
                    method.getName().equals("put") || (method.getName().equals("putIfAbsent") && result == null);
            if (wrote && arguments[1] instanceof byte[] value) {
                beneath.accept(Bytes.wrap(value).toString());
            }
            return result;
        });
    }

    private static Object proxy(List<Class<?>> types, InvocationHandler handler) {
        return Proxy.newProxyInstance(Builders.class.getClassLoader(), types.toArray(Class<?>[]::new), handler);
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
