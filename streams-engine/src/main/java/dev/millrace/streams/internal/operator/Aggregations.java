package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.core.TimeWindow;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.kstream.Windows;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The operators that fold a stream into a table. */
public final class Aggregations {
    private Aggregations() {}

    public static <K extends @Nullable Object, V extends @Nullable Object, A extends @Nullable Object>
            Operator<K, V, K, Change<A>> byKey(Fold<K, V, A> fold, TableOptions options) {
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

    public static <K extends @Nullable Object, V extends @Nullable Object, A extends @Nullable Object>
            Operator<K, V, Windowed<K>, Change<A>> byWindow(
                    Fold<K, V, A> fold, Windows<?> windows, TableOptions options) {
        return context -> new ByWindow<>(fold, windows, options.open(context), context);
    }

    private static final class ByWindow<
                    K extends @Nullable Object, V extends @Nullable Object, A extends @Nullable Object>
            implements Step<K, V> {
        private final Fold<K, V, A> fold;
        private final Windows<?> windows;
        private final Table<K, A> table;
        private final OperatorContext<?, ?> context;
        private final long graceMs;

        /** The highest timestamp seen. After a restart the newest window stands in for it, so closed ones stay closed. */
        private long time;

        ByWindow(Fold<K, V, A> fold, Windows<?> windows, Table<K, A> table, OperatorContext<?, ?> context) {
            this.fold = fold;
            this.windows = windows;
            this.table = table;
            this.context = context;
            this.graceMs = windows.gracePeriodMs();
            this.time = windows instanceof TimeWindows ? table.newestWindowStart() : -1;
        }

        @Override
        public void accept(K key, V value, long timestamp, Headers headers) {
            if (key == null) {
                context.dropped(DropReason.NULL_KEY);
                return;
            }
            time = Math.max(time, timestamp);
            byte[] bytes = table.serialize(key);
            if (windows instanceof TimeWindows regular) {
                for (long start = TimeWindow.firstStart(timestamp, regular.sizeMs, regular.advanceMs);
                        start >= 0 && start <= timestamp;
                        start += regular.advanceMs) {
                    update(key, bytes, start, Durations.sum(start, regular.sizeMs), value, timestamp, headers);
                }
            } else {
                windows.windowsFor(timestamp)
                        .forEach((start, window) -> update(key, bytes, start, window.end(), value, timestamp, headers));
            }
        }

        private void update(K key, byte[] bytes, long start, long end, V value, long timestamp, Headers headers) {
            Table<K, A>.Row row = end > time - graceMs ? table.row(key, bytes, start) : null;
            if (row == null) {
                context.dropped(DropReason.LATE);
            } else {
                fold.into(row, key, value, timestamp, headers);
            }
        }
    }
}
