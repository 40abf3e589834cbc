package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.state.Found;
import dev.millrace.streams.internal.state.SessionTable;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.internal.state.WindowTable;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.VersionedRecord;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The recipe for reading a table's rows from another node, which must be connected to the stores. */
public record Lookup<K, V>(Set<String> stores, Function<OperatorContext<?, ?>, Reader<K, V>> reader) {
    /** Asks for the current row. */
    static final long NOW = Long.MAX_VALUE;

    /** Asks for the row as the table's changes have told it so far, which lags behind while an update is cached. */
    static final long EMITTED = NOW - 1;

    /** Gives a key's row, or null. Only a versioned table heeds the time. */
    @FunctionalInterface
    public interface Reader<K, V> {
        @Nullable
        ValueAndTimestamp<V> get(K key, long asOf);
    }

    public static <K, V> Lookup<K, V> inStore(String name) {
        return new Lookup<>(Set.of(name), context -> {
            StateStore store = context.getStateStore(name);
            if (store instanceof VersionedKeyValueStore) {
                VersionedKeyValueStore<K, V> versions = context.getStateStore(name);
                return (key, asOf) -> {
                    VersionedRecord<V> row = asOf >= EMITTED ? versions.get(key) : versions.get(key, asOf);
                    return row == null ? null : ValueAndTimestamp.make(row.value(), row.timestamp());
                };
            }
            Table<K, V> table = new Table<>(store);
            return (key, asOf) -> {
                Table<K, V>.Row row = table.row(key);
                return ValueAndTimestamp.make(asOf == EMITTED ? row.emittedValue() : row.value(), row.timestamp());
            };
        });
    }

    public static <K, V> Lookup<Windowed<K>, V> inWindowStore(String name) {
        return new Lookup<>(Set.of(name), context -> {
            WindowTable<K, V> windows = new WindowTable<>(context.getStateStore(name));
            return (key, asOf) ->
                    rowOf(windows.get(windows.serialize(key.key()), key.window().start()));
        });
    }

    public static <K, V> Lookup<Windowed<K>, V> inSessionStore(String name) {
        return new Lookup<>(Set.of(name), context -> {
            SessionTable<K, V> sessions = new SessionTable<>(context.getStateStore(name));
            return (key, asOf) -> rowOf(sessions.get(
                    sessions.serialize(key.key()),
                    key.window().start(),
                    key.window().end()));
        });
    }

    /** A view, which is computed at each read. */
    public <R> Lookup<K, R> map(ValueMapperWithKey<? super K, ? super V, ? extends R> mapper) {
        return new Lookup<>(stores, context -> {
            Reader<K, V> parent = reader.apply(context);
            return (key, asOf) -> {
                ValueAndTimestamp<V> row = parent.get(key, asOf);
                return row == null ? null : ValueAndTimestamp.<R>make(mapper.apply(key, row.value()), row.timestamp());
            };
        });
    }

    /** The value of a row, which is null for none. */
    static <V> V valueOf(@Nullable ValueAndTimestamp<V> row) {
        return Nulls.allow(row == null ? null : row.value());
    }

    static long timestampOf(@Nullable ValueAndTimestamp<?> row) {
        return row == null ? -1 : row.timestamp();
    }

    Reader<K, V> open(OperatorContext<?, ?> context) {
        return reader.apply(context);
    }

    Set<String> storesAnd(Collection<String> others) {
        Set<String> all = new LinkedHashSet<>(stores);
        all.addAll(others);
        return all;
    }

    private static <V> @Nullable ValueAndTimestamp<V> rowOf(@Nullable Found<V> found) {
        return found == null ? null : ValueAndTimestamp.make(found.value(), found.timestamp());
    }
}
