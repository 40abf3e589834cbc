package dev.millrace.streams.internal.operator;

import dev.millrace.streams.kstream.ValueMapperWithKey;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.api.ProcessingContext;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.TimestampedWindowStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The recipe for reading a table's rows from another node, which must be connected to the stores. */
public record Lookup<K extends @Nullable Object, V extends @Nullable Object>(
        Set<String> stores, Function<ProcessingContext, Reader<K, V>> reader) {
    /** Gives a key's row, or null. */
    @FunctionalInterface
    public interface Reader<K extends @Nullable Object, V extends @Nullable Object> {
        @Nullable
        ValueAndTimestamp<V> get(K key);
    }

    public static <K extends @Nullable Object, V extends @Nullable Object> Lookup<K, V> inStore(String store) {
        return new Lookup<>(
                Set.of(store), context -> context.<TimestampedKeyValueStore<K, V>>getStateStore(store)::get);
    }

    public static <K extends @Nullable Object, V extends @Nullable Object> Lookup<Windowed<K>, V> inWindowStore(
            String store) {
        return new Lookup<>(Set.of(store), context -> {
            TimestampedWindowStore<K, V> windows = context.getStateStore(store);
            return key -> windows.fetch(key.key(), key.window().start());
        });
    }

    /** A view, which is computed at each read. */
    public <R extends @Nullable Object> Lookup<K, R> map(ValueMapperWithKey<? super K, ? super V, ? extends R> mapper) {
        return new Lookup<>(stores, context -> {
            Reader<K, V> parent = reader.apply(context);
            return key -> {
                ValueAndTimestamp<V> row = parent.get(key);
                return row == null ? null : ValueAndTimestamp.<R>make(mapper.apply(key, row.value()), row.timestamp());
            };
        });
    }
}
