package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.core.TimeWindow;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.internal.state.WindowTable;
import dev.millrace.streams.kstream.KeyValueMapper;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.Window;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.kstream.Windows;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The operators that fold records into a table by key, or by windows that follow from a timestamp alone. */
public final class Aggregations {
    private Aggregations() {}

    public static <K, V, A> Operator<K, V, K, Change<A>> byKey(Fold<K, V, A> fold, TableOptions options) {
        return context -> {
            Table<K, A> table = options.open(context);
            return (key, value, timestamp, headers) -> {
                if (key == null || value == null) {
                    context.dropped(key == null ? DropReason.NULL_KEY : DropReason.NULL_VALUE);
                } else {
                    fold.into(table.row(key), key, value, timestamp, headers);
                }
            };
        };
    }

    public static <K, V, A> Operator<K, V, Windowed<K>, Change<A>> byWindow(
            Fold<K, V, A> fold, Windows<?> windows, TableOptions options) {
        return context -> new ByWindow<>(fold, windows, options, context);
    }

    /** Turns a table's change into that of one group, or into a change of each of two groups. */
    public static <K, V, KR, VR> Operator<K, Change<V>, KR, Change<VR>> regroup(
            KeyValueMapper<? super K, ? super V, ? extends KeyValue<? extends KR, ? extends VR>> selector) {
        requireNonNull(selector, "selector");
        return context -> {
            Step<KR, Change<VR>> next = context.downstream();
            return (key, change, timestamp, headers) -> {
                if (change.outOfOrder()) {
                    return;
                }
                KeyValue<? extends KR, ? extends VR> entering =
                        change.newValue() == null ? null : whole(selector.apply(key, change.newValue()));
                KeyValue<? extends KR, ? extends VR> leaving =
                        change.oldValue() == null ? null : whole(selector.apply(key, change.oldValue()));
                if (entering != null && leaving != null && entering.key.equals(leaving.key)) {
                    next.accept(leaving.key, new Change<>(entering.value, leaving.value), timestamp, headers);
                    return;
                }
                if (leaving != null) {
                    next.accept(leaving.key, new Change<>(null, leaving.value), timestamp, headers);
                }
                if (entering != null) {
                    next.accept(entering.key, new Change<>(entering.value, null), timestamp, headers);
                }
            };
        };
    }

    /** Takes what leaves a group out of its aggregate, and then puts in what enters it. */
    public static <K, V, A> Operator<K, Change<V>, K, Change<A>> ofChanges(
            Fold<K, V, A> adder, Fold<K, V, A> subtractor, TableOptions options) {
        return context -> {
            Table<K, A> table = options.open(context);
            return (key, change, timestamp, headers) -> {
                Table<K, A>.Row row = table.row(key);
                A aggregate = row.value();
                if (change.oldValue() != null && aggregate != null) {
                    aggregate = subtractor.apply(key, change.oldValue(), aggregate);
                }
                if (change.newValue() != null) {
                    aggregate = adder.apply(key, change.newValue(), aggregate);
                }
                row.set(aggregate, Math.max(timestamp, row.timestamp()), timestamp, headers);
            };
        };
    }

    private static <P extends KeyValue<?, ?>> @Nullable P whole(@Nullable P pair) {
        return pair == null || pair.key == null || pair.value == null ? null : pair;
    }

    private static final class ByWindow<K, V, A> implements Step<K, V> {
        private final Fold<K, V, A> fold;
        private final Windows<?> windows;
        private final Table<K, A> table;
        private final OperatorContext<?, ?> context;
        private final Closing<K, A> closing;

        ByWindow(
                Fold<K, V, A> fold,
                Windows<?> windows,
                TableOptions options,
                OperatorContext<Windowed<K>, Change<A>> context) {
            this.fold = fold;
            this.windows = windows;
            this.table = options.open(context);
            this.context = context;
            this.closing = new Closing<>(
                    context,
                    options,
                    new WindowTable<>(options.storeIn(context)),
                    windows.gracePeriodMs(),
                    windows.size());
        }

        @Override
        public void accept(K key, V value, long timestamp, Headers headers) {
            if (key == null) {
                context.dropped(DropReason.NULL_KEY);
                return;
            }
            long closeTime = closing.advance(timestamp);
            byte[] bytes = table.serialize(key);
            if (windows instanceof TimeWindows regular) {
                for (long start = TimeWindow.firstStart(timestamp, regular.sizeMs, regular.advanceMs);
                        start >= 0 && start <= timestamp;
                        start += regular.advanceMs) {
                    update(
                            Durations.sum(start, regular.sizeMs) > closeTime ? table.row(key, bytes, start) : null,
                            key,
                            value,
                            timestamp,
                            headers);
                }
            } else {
                for (Window window : windows.windowsFor(timestamp).values()) {
                    update(
                            window.end() > closeTime ? table.row(key, bytes, window.start()) : null,
                            key,
                            value,
                            timestamp,
                            headers);
                }
            }
            closing.emit(headers);
        }

        private void update(Table<K, A>.@Nullable Row row, K key, V value, long timestamp, Headers headers) {
            if (row == null) {
                context.dropped(DropReason.LATE);
            } else {
                fold.into(row, key, value, timestamp, headers);
            }
        }
    }
}
