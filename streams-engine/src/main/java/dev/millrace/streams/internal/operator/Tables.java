package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.kstream.ValueMapperWithKey;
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
     * @param dropsEmptyChanges whether to leave out a change from nothing to nothing, if old values are known
     */
    public static <K extends @Nullable Object, V extends @Nullable Object, R extends @Nullable Object>
            Operator<K, Change<V>, K, Change<R>> map(
                    ValueMapperWithKey<? super K, ? super V, ? extends R> mapper,
                    boolean dropsEmptyChanges,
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
                if (dropsEmptyChanges && withOld && now == null && old == null) {
                    return;
                }
                if (row != null) {
                    row.set(now, timestamp, timestamp, headers);
                } else {
                    next.accept(key, new Change<>(now, old, options.outOfOrder(change)), timestamp, headers);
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
