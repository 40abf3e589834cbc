package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.kstream.ValueJoinerWithKey;
import dev.millrace.streams.kstream.ValueMapperWithKey;
import dev.millrace.streams.state.ValueAndTimestamp;
import org.jspecify.annotations.Nullable;

/** The operators that make, change and read tables. */
public final class Tables {
    private Tables() {}

    /** Reads records as updates. */
    public static <K extends @Nullable Object, V extends @Nullable Object> Operator<K, V, K, Change<V>> fromStream(
            TableOptions options) {
        return context -> {
            Step<K, V> update = updater(options, context);
            return (key, value, timestamp, headers) -> {
                if (key == null) {
                    context.dropped(DropReason.NULL_KEY);
                } else {
                    update.accept(key, value, timestamp, headers);
                }
            };
        };
    }

    public static <K extends @Nullable Object, V extends @Nullable Object> Operator<K, Change<V>, K, V> toStream() {
        return context -> {
            Step<K, V> next = context.downstream();
            return (key, change, timestamp, headers) ->
                    next.accept(key, Nulls.allow(change.newValue()), timestamp, headers);
        };
    }

    /**
     * Maps each row, where null deletes.
     *
     * @param filters whether to leave out a change from nothing to nothing, if old values are known
     */
    public static <K extends @Nullable Object, V extends @Nullable Object, R extends @Nullable Object>
            Operator<K, Change<V>, K, Change<R>> map(
                    ValueMapperWithKey<? super K, ? super V, ? extends R> mapper,
                    boolean filters,
                    TableOptions options) {
        return context -> {
            Table<K, R> table = options.store == null ? null : options.open(context);
            Step<K, Change<R>> next = context.downstream();
            boolean withOld = options.sendsOldValues;
            return (key, change, timestamp, headers) -> {
                R now = change.newValue() == null ? null : mapper.apply(key, change.newValue());
                Table<K, R>.Row row = table == null ? null : table.row(key);
                R old = null;
                if (withOld && row != null) {
                    old = row.value();
                } else if (withOld && change.oldValue() != null) {
                    old = mapper.apply(key, change.oldValue());
                }
                if (filters && withOld && now == null && old == null) {
                    return;
                }
                if (row != null) {
                    row.set(now, timestamp, timestamp, headers);
                } else {
                    next.accept(key, new Change<>(now, old), timestamp, headers);
                }
            };
        };
    }

    /** Joins each record of a stream with a table's row. */
    public static <
                    K extends @Nullable Object,
                    V extends @Nullable Object,
                    T extends @Nullable Object,
                    R extends @Nullable Object>
            Operator<K, V, K, R> join(
                    Lookup<K, T> lookup,
                    ValueJoinerWithKey<? super K, ? super V, ? super T, ? extends R> joiner,
                    boolean left) {
        return context -> {
            Lookup.Reader<K, T> table = lookup.reader().apply(context);
            Step<K, R> next = context.downstream();
            return (key, value, timestamp, headers) -> {
                if (value == null || (key == null && !left)) {
                    context.dropped(value == null ? DropReason.NULL_VALUE : DropReason.NULL_KEY);
                    return;
                }
                ValueAndTimestamp<T> row = key == null ? null : table.get(key);
                if (row != null || left) {
                    next.accept(
                            key,
                            joiner.apply(key, value, Nulls.allow(row == null ? null : row.value())),
                            timestamp,
                            headers);
                }
            };
        };
    }

    private static <K extends @Nullable Object, V extends @Nullable Object> Step<K, V> updater(
            TableOptions options, OperatorContext<K, Change<V>> context) {
        if (options.store == null) {
            Step<K, Change<V>> next = context.downstream();
            return (key, value, timestamp, headers) -> next.accept(key, new Change<>(value, null), timestamp, headers);
        }
        Table<K, V> table = options.open(context);
        return (key, value, timestamp, headers) -> table.row(key).set(value, timestamp, timestamp, headers);
    }
}
