package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.Predicate;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** The operators that remember nothing. Each has a step class of its own, so the JIT sees few targets at each call. */
public final class Stateless {
    /** Marks an operator whose step may take a record ahead of its turn, and then again, without a trace. */
    @FunctionalInterface
    public interface Recipe<
                    KIn extends @Nullable Object,
                    VIn extends @Nullable Object,
                    KOut extends @Nullable Object,
                    VOut extends @Nullable Object>
            extends Operator<KIn, VIn, KOut, VOut> {}

    private Stateless() {}

    public static <K extends @Nullable Object, V extends @Nullable Object> Recipe<K, V, K, V> passThrough() {
        return OperatorContext::downstream;
    }

    public static <K extends @Nullable Object, V extends @Nullable Object> Recipe<K, V, K, V> filter(
            Predicate<? super K, ? super V> predicate, boolean keepIf) {
        requireNonNull(predicate, "predicate");
        return context -> {
            Step<K, V> next = context.downstream();
            return (key, value, timestamp, headers) -> {
                if (predicate.test(key, value) == keepIf) {
                    next.accept(key, value, timestamp, headers);
                }
            };
        };
    }

    public static <K extends @Nullable Object, V extends @Nullable Object, R extends @Nullable Object>
            Recipe<K, V, R, V> selectKey(KeyValueMapper<? super K, ? super V, ? extends R> mapper) {
        requireNonNull(mapper, "mapper");
        return context -> {
            Step<R, V> next = context.downstream();
            return (key, value, timestamp, headers) -> next.accept(mapper.apply(key, value), value, timestamp, headers);
        };
    }

    public static <K extends @Nullable Object, V extends @Nullable Object, R extends @Nullable Object>
            Recipe<K, V, K, R> mapValues(ValueMapperWithKey<? super K, ? super V, ? extends R> mapper) {
        requireNonNull(mapper, "mapper");
        return context -> {
            Step<K, R> next = context.downstream();
            return (key, value, timestamp, headers) -> next.accept(key, mapper.apply(key, value), timestamp, headers);
        };
    }

    public static <
                    K extends @Nullable Object,
                    V extends @Nullable Object,
                    KOut extends @Nullable Object,
                    VOut extends @Nullable Object>
            Recipe<K, V, KOut, VOut> map(
                    KeyValueMapper<? super K, ? super V, ? extends KeyValue<? extends KOut, ? extends VOut>> mapper) {
        requireNonNull(mapper, "mapper");
        return context -> {
            Step<KOut, VOut> next = context.downstream();
            return (key, value, timestamp, headers) -> {
                KeyValue<? extends KOut, ? extends VOut> pair = returned(mapper.apply(key, value));
                next.accept(pair.key, pair.value, timestamp, headers);
            };
        };
    }

    public static <
                    K extends @Nullable Object,
                    V extends @Nullable Object,
                    KOut extends @Nullable Object,
                    VOut extends @Nullable Object>
            Recipe<K, V, KOut, VOut> flatMap(
                    KeyValueMapper<
                                    ? super K,
                                    ? super V,
                                    ? extends Iterable<? extends KeyValue<? extends KOut, ? extends VOut>>>
                            mapper) {
        requireNonNull(mapper, "mapper");
        return context -> {
            Step<KOut, VOut> next = context.downstream();
            return (key, value, timestamp, headers) -> {
                for (KeyValue<? extends KOut, ? extends VOut> pair : returned(mapper.apply(key, value))) {
                    next.accept(pair.key, pair.value, timestamp, headers);
                }
            };
        };
    }

    public static <K extends @Nullable Object, V extends @Nullable Object, R extends @Nullable Object>
            Recipe<K, V, K, R> flatMapValues(
                    ValueMapperWithKey<? super K, ? super V, ? extends Iterable<? extends R>> mapper) {
        requireNonNull(mapper, "mapper");
        return context -> {
            Step<K, R> next = context.downstream();
            return (key, value, timestamp, headers) -> {
                for (R each : returned(mapper.apply(key, value))) {
                    next.accept(key, each, timestamp, headers);
                }
            };
        };
    }

    public static <K extends @Nullable Object, V extends @Nullable Object> Recipe<K, V, K, V> peek(
            ForeachAction<? super K, ? super V> action) {
        requireNonNull(action, "action");
        return context -> {
            Step<K, V> next = context.downstream();
            return (key, value, timestamp, headers) -> {
                action.apply(key, value);
                next.accept(key, value, timestamp, headers);
            };
        };
    }

    /** Sends each record to the first child whose predicate it passes. There is one predicate for each child. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Recipe<K, V, K, V> branch(
            List<Predicate<? super K, ? super V>> predicates) {
        return context -> {
            List<Step<K, V>> branches = List.copyOf(context.children().values());
            return (key, value, timestamp, headers) -> {
                for (int i = 0; i < branches.size(); i++) {
                    if (predicates.get(i).test(key, value)) {
                        branches.get(i).accept(key, value, timestamp, headers);
                        return;
                    }
                }
            };
        };
    }

    /** Reads the source's record once more, with other serdes. It must be the source's child. */
    public static <K, V> Recipe<Object, Object, K, V> reread(
            Encoding.Recipe<K> keyRecipe, Encoding.Recipe<V> valueRecipe) {
        return context -> {
            Codec<K> keys = keyRecipe.open(context.config()).codec();
            Codec<V> values = valueRecipe.open(context.config()).codec();
            Step<K, V> next = context.downstream();
            return (key, value, timestamp, shared) -> {
                ConsumerRecord<byte[], byte[]> raw = requireNonNull(context.inFlight().raw);
                Headers headers = new RecordHeaders(raw.headers());
                next.accept(
                        Nulls.allow(keys.decode(raw.topic(), headers, raw.key())),
                        Nulls.allow(values.decode(raw.topic(), headers, raw.value())),
                        timestamp,
                        headers);
            };
        };
    }

    private static <T> T returned(@Nullable T result) {
        return requireNonNull(
                result, "The mapper returned null. To leave a record out, filter it or return an empty list.");
    }
}
