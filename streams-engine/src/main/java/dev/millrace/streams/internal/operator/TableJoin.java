package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.kstream.ValueJoiner;
import dev.millrace.streams.state.ValueAndTimestamp;

/** Joins two tables by key. A change of either side is joined with the other side's current row.
 *
 * <p>A cached side's row is ahead of its changes. If both sides change in one commit, each change would so meet the
 * other's new row, and neither the old pair. Where that pair matters, the other side is read as it was last emitted.
 */
public record TableJoin<K, L, R, V>(
        JoinKind kind,
        Lookup<K, L> left,
        Lookup<K, R> right,
        ValueJoiner<? super L, ? super R, ? extends V> joiner,
        TableOptions options) {
    public Operator<K, Change<L>, K, Change<V>> leftSide() {
        return side(right, true, this::join);
    }

    public Operator<K, Change<R>, K, Change<V>> rightSide() {
        return this.<R, L>side(left, false, (mine, other) -> join(other, mine));
    }

    /** Where the two sides meet again. */
    public Operator<K, Change<V>, K, Change<V>> result() {
        return context -> {
            if (options.store == null) {
                return context.downstream();
            }
            Table<K, V> table = options.open(context);
            return (key, change, timestamp, headers) ->
                    table.row(key).set(change.newValue(), timestamp, timestamp, headers);
        };
    }

    /** The rows, joined at each read. */
    public Lookup<K, V> lookup() {
        return new Lookup<>(left.storesAnd(right.stores()), context -> {
            Lookup.Reader<K, L> lefts = left.open(context);
            Lookup.Reader<K, R> rights = right.open(context);
            return (key, asOf) -> {
                long when = asOf == Lookup.EMITTED ? asOf : Lookup.NOW;
                ValueAndTimestamp<L> one = lefts.get(key, when);
                ValueAndTimestamp<R> other = rights.get(key, when);
                return ValueAndTimestamp.make(
                        join(Lookup.valueOf(one), Lookup.valueOf(other)),
                        Math.max(Lookup.timestampOf(one), Lookup.timestampOf(other)));
            };
        });
    }

    private V join(L one, R other) {
        boolean present = one == null ? other != null && kind.keeps(false) : other != null || kind.keeps(true);
        return present ? joiner.apply(one, other) : Nulls.allow(null);
    }

    private <M, O> Operator<K, Change<M>, K, Change<V>> side(
            Lookup<K, O> others, boolean isLeft, ValueJoiner<M, O, V> join) {
        return context -> {
            Lookup.Reader<K, O> table = others.open(context);
            Step<K, Change<V>> next = context.downstream();
            boolean withOld = options.sendsOldValues && options.store == null;
            if (!kind.keeps(isLeft)) {
                others.stores().forEach(name -> Table.keepEmittedValues(context.getStateStore(name)));
            }
            return (key, change, timestamp, headers) -> {
                if (change.outOfOrder()) {
                    return;
                }
                ValueAndTimestamp<O> row = table.get(key, withOld ? Lookup.EMITTED : Lookup.NOW);
                if (row == null && change.newValue() == null && !kind.keeps(isLeft)) {
                    row = table.get(key, Lookup.EMITTED);
                }
                if (row == null && (!kind.keeps(isLeft) || (change.newValue() == null && change.oldValue() == null))) {
                    return;
                }
                O other = Lookup.valueOf(row);
                V now = join.apply(Nulls.allow(change.newValue()), other);
                V old = withOld ? join.apply(Nulls.allow(change.oldValue()), other) : null;
                next.accept(key, new Change<>(now, old), Math.max(timestamp, Lookup.timestampOf(row)), headers);
            };
        };
    }
}
