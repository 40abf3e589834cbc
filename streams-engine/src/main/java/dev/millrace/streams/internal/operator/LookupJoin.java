package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.ValueJoinerWithStreamAndMappedKey;
import dev.millrace.streams.state.ValueAndTimestamp;

/** Joins each record of a stream with the row of a table, or of a global table, that is valid at the record's time. */
public record LookupJoin<K, V, TK, TV, R>(
        Lookup<TK, TV> lookup,
        KeyValueMapper<? super K, ? super V, ? extends TK> keySelector,
        ValueJoinerWithStreamAndMappedKey<? super K, ? super TK, ? super V, ? super TV, ? extends R> joiner,
        boolean left)
        implements Operator<K, V, K, R> {
    @Override
    public Step<K, V> wire(OperatorContext<K, R> context) {
        Lookup.Reader<TK, TV> table = lookup.open(context);
        Step<K, R> next = context.downstream();
        return (key, value, timestamp, headers) -> {
            TK tableKey = value == null ? null : keySelector.apply(key, value);
            if (value == null || (tableKey == null && !left)) {
                context.dropped(value == null ? DropReason.NULL_VALUE : DropReason.NULL_KEY);
                return;
            }
            ValueAndTimestamp<TV> row = tableKey == null ? null : table.get(tableKey, timestamp);
            if (row != null || left) {
                next.accept(
                        key, joiner.apply(key, Nulls.allow(tableKey), value, Lookup.valueOf(row)), timestamp, headers);
            }
        };
    }
}
