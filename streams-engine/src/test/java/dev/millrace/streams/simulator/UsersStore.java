package dev.millrace.streams.simulator;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.StateStoreContext;
import dev.millrace.streams.state.KeyValueBytesStoreSupplier;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SortedMap;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Bytes;

/** A store of bytes as a user might write it: each write is durable at once, for as long as its directory is there. */
final class UsersStore {
    private final String name;
    private final Host.Incarnation process;
    private SortedMap<Bytes, byte[]> rows;

    private UsersStore(String name, Host.Incarnation process) {
        this.name = name;
        this.process = process;
    }

    static KeyValueBytesStoreSupplier supplier(String name, Supplier<Host.Incarnation> caller) {
        return new KeyValueBytesStoreSupplier() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public KeyValueStore<Bytes, byte[]> get() {
                return caller.get().present(KeyValueStore.class, new UsersStore(name, caller.get()));
            }

            @Override
            public String metricsScope() {
                return "users";
            }
        };
    }

    public String name() {
        return name;
    }

    public void init(StateStoreContext context, StateStore root) throws IOException {
        Path file = context.stateDir().toPath().resolve("rows");
        rows = process.rowsIn(file);
        if (file.toFile().createNewFile()) {
            rows.clear();
        }
        context.register(root, (key, value) -> put(Bytes.wrap(key), value));
    }

    public byte[] get(Object key) {
        return rows.get((Bytes) key);
    }

    public void put(Object key, Object value) {
        rows.compute(Bytes.wrap(((Bytes) key).get().clone()), (same, old) -> FakeProducer.copyOf((byte[]) value));
    }

    public byte[] delete(Object key) {
        return rows.remove((Bytes) key);
    }

    public KeyValueIterator<Bytes, byte[]> all() {
        Deque<KeyValue<Bytes, byte[]>> left = new ArrayDeque<>();
        rows.forEach((key, value) -> left.add(KeyValue.pair(key, value)));
        return new KeyValueIterator<>() {
            @Override
            public boolean hasNext() {
                return !left.isEmpty();
            }

            @Override
            public KeyValue<Bytes, byte[]> next() {
                return left.remove();
            }

            @Override
            public Bytes peekNextKey() {
                return left.element().key;
            }

            @Override
            public void close() {}
        };
    }

    public KeyValueIterator<Bytes, byte[]> range(Object from, Object to) {
        return all();
    }

    public boolean persistent() {
        return true;
    }

    public boolean isOpen() {
        return rows != null;
    }

    public void close() {
        rows = null;
    }
}
