package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.state.Found;
import dev.millrace.streams.internal.state.WindowTable;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.ValueJoinerWithKey;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Joins two streams by key and time. Each side probes the other's store, and is then added to its own.
 *
 * @param waiting the store of the records that have no partner yet; null for an inner join
 */
public record StreamJoin<K, L, R, V>(
        JoinKind kind,
        JoinWindows windows,
        ValueJoinerWithKey<? super K, ? super L, ? super R, ? extends V> joiner,
        String leftStore,
        String rightStore,
        @Nullable Waiting<K, L, R> waiting) {
    /** Where and how the unmatched records are kept. */
    public record Waiting<K, L, R>(
            String store, Encoding.Recipe<K> keys, Encoding.Recipe<L> leftValues, Encoding.Recipe<R> rightValues) {}

    /** Passes a record on to its side's probe, and then stores it. */
    public static <K, S> Operator<K, S, K, S> keep(String store) {
        return context -> keeping(context, store, context.downstream());
    }

    public Operator<K, L, K, V> leftSide() {
        return context -> new Probe<L, R>(context, true, rightStore, joiner);
    }

    public Operator<K, R, K, V> rightSide() {
        return context ->
                new Probe<R, L>(context, false, leftStore, (key, mine, other) -> joiner.apply(key, other, mine));
    }

    /** Both sides of an inner join of a stream with itself, over the left store alone. */
    @SuppressWarnings("unchecked") // Both sides have one type.
    public Operator<K, L, K, V> withItself() {
        return context -> {
            Step<K, L> left = keeping(context, leftStore, new Probe<L, R>(context, true, leftStore, joiner));
            Step<K, R> right = rightSide().wire(context);
            return (key, value, timestamp, headers) -> {
                left.accept(key, value, timestamp, headers);
                right.accept(key, (R) value, timestamp, headers);
            };
        };
    }

    private static <K, S> Step<K, S> keeping(OperatorContext<?, ?> context, String store, Step<K, S> probe) {
        WindowTable<K, S> own = new WindowTable<>(context.getStateStore(store));
        return (key, value, timestamp, headers) -> {
            probe.accept(key, value, timestamp, headers);
            if (key != null && value != null) {
                own.add(own.serialize(key), timestamp, value, headers);
            }
        };
    }

    /** One side, whose values are of the first type. */
    private final class Probe<M, O> implements Step<K, M> {
        private final OperatorContext<K, V> context;
        private final boolean isLeft;
        private final ValueJoinerWithKey<? super K, ? super M, ? super O, ? extends V> join;
        private final WindowTable<K, O> others;
        private final Step<K, V> next;
        private final long beforeMs;
        private final long afterMs;
        private final @Nullable Partnerless<K, L, R> partnerless;

        Probe(
                OperatorContext<K, V> context,
                boolean isLeft,
                String otherStore,
                ValueJoinerWithKey<? super K, ? super M, ? super O, ? extends V> join) {
            this.context = context;
            this.isLeft = isLeft;
            this.join = join;
            this.others = new WindowTable<>(context.getStateStore(otherStore));
            this.next = context.downstream();
            this.beforeMs = isLeft ? windows.beforeMs : windows.afterMs;
            this.afterMs = isLeft ? windows.afterMs : windows.beforeMs;
            Waiting<K, L, R> where = waiting;
            this.partnerless = where == null
                    ? null
                    : context.shared(where.store(), () -> new Partnerless<>(context, where, windows));
            Partnerless<K, L, R> shared = partnerless;
            if (shared != null) {
                context.keeps(shared.clock(() -> shared.release(joiner, next, context, InFlight.NO_HEADERS)));
            }
        }

        @Override
        public void accept(K key, M value, long timestamp, Headers headers) {
            long time = partnerless == null ? -1 : partnerless.advance(timestamp);
            if (value == null || (key == null && !kind.keeps(isLeft))) {
                context.dropped(value == null ? DropReason.NULL_VALUE : DropReason.NULL_KEY);
                return;
            }
            if (key == null) {
                emitAlone(key, value, timestamp, headers);
                return;
            }
            if (partnerless != null && timestamp == time && partnerless.hasWaited(afterMs)) {
                partnerless.release(joiner, next, context, headers);
            }
            long last = afterMs > 0 ? Durations.sum(timestamp, afterMs) : Math.max(0, timestamp + afterMs);
            List<Found<O>> partners = others.fetch(others.serialize(key), Math.max(0, timestamp - beforeMs), last);
            for (int i = 0; i < partners.size(); i++) {
                Found<O> partner = partners.get(i);
                if (partnerless != null && kind.keeps(!isLeft)) {
                    partnerless.cancel(!isLeft, key, partner.start(), timestamp, headers);
                }
                next.accept(
                        key, join.apply(key, value, partner.value()), Math.max(timestamp, partner.start()), headers);
            }
            if (partners.isEmpty() && partnerless != null && kind.keeps(isLeft)) {
                if (last < time) {
                    emitAlone(key, value, timestamp, headers);
                } else {
                    partnerless.add(isLeft, key, value, timestamp, headers);
                }
            }
        }

        private void emitAlone(K key, M value, long timestamp, Headers headers) {
            next.accept(key, join.apply(key, value, Nulls.allow(null)), timestamp, headers);
        }
    }
}
