package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.state.Found;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.internal.state.WindowTable;
import dev.millrace.streams.kstream.SlidingWindows;
import dev.millrace.streams.kstream.Windowed;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * Aggregates by sliding windows. A record at t has a left window, which ends at t, and a right one, which starts at
 * t + 1 and exists only once a record lies in it. A window's timestamp is that of its last record, so the neighbouring
 * windows say what a new one must start with.
 */
public final class Sliding<K, V, A> implements Step<K, V> {
    private final Fold<K, V, A> fold;
    private final long sizeMs;
    private final OperatorContext<?, ?> context;
    private final Table<K, A> table;
    private final WindowTable<K, A> windows;
    private final Closing<K, A> closing;

    private Sliding(
            Fold<K, V, A> fold,
            SlidingWindows shape,
            TableOptions options,
            OperatorContext<Windowed<K>, Change<A>> context) {
        this.fold = fold;
        this.sizeMs = shape.timeDifferenceMs();
        this.context = context;
        this.table = options.open(context);
        this.windows = new WindowTable<>(options.storeIn(context));
        this.closing = new Closing<>(context, options, windows, shape.gracePeriodMs(), Durations.sum(sizeMs, 1));
    }

    public static <K, V, A> Operator<K, V, Windowed<K>, Change<A>> of(
            Fold<K, V, A> fold, SlidingWindows shape, TableOptions options) {
        return context -> new Sliding<>(fold, shape, options, context);
    }

    @Override
    public void accept(K key, V value, long timestamp, Headers headers) {
        if (key == null || value == null) {
            context.dropped(key == null ? DropReason.NULL_KEY : DropReason.NULL_VALUE);
            return;
        }
        long closeTime = closing.advance(timestamp);
        if (Durations.sum(timestamp, sizeMs) < closeTime) {
            context.dropped(DropReason.LATE);
            return;
        }
        Arrival arrival = new Arrival(key, value, timestamp, headers, closeTime);
        if (timestamp < sizeMs) {
            arrival.beforeFirstWindowEnds();
        } else {
            arrival.later();
        }
        closing.emit(headers);
    }

    /** One record, and its key's windows around it, by start. */
    private final class Arrival {
        private final K key;
        private final V value;
        private final long time;
        private final Headers headers;
        private final long closeTime;
        private final byte[] bytes;
        private final List<Found<A>> near;

        Arrival(K key, V value, long time, Headers headers, long closeTime) {
            this.key = key;
            this.value = value;
            this.time = time;
            this.headers = headers;
            this.closeTime = closeTime;
            this.bytes = table.serialize(key);
            this.near = windows.fetchKept(bytes, Math.max(0, time - sizeMs - sizeMs), time + 1);
        }

        void later() {
            long leftStart = time - sizeMs;
            Found<A> right = rightWindow(leftStart + 1);
            Found<A> left = lastAtOrBefore(leftStart);
            for (int i = near.size() - 1; i >= 0 && near.get(i).start() >= leftStart; i--) {
                if (near.get(i).start() <= time) {
                    add(near.get(i).start(), near.get(i));
                }
            }
            boolean leftExists = left != null && left.start() == leftStart;
            if (leftExists && left != null && left.timestamp() >= time) {
                // An earlier record with this timestamp has made all the windows.
                return;
            }
            Found<A> previous = leftExists ? lastAtOrBefore(leftStart - 1) : left;
            if (previous == null) {
                previous = left;
            }
            if (previous != null && previous.timestamp() + 1 >= leftStart) {
                openAfter(previous.timestamp());
            }
            if (!leftExists) {
                add(leftStart, left != null && left.timestamp() >= leftStart ? left : null);
            }
            copy(right);
        }

        /** No window starts before the epoch, so the one that starts at it is every early record's left window. */
        void beforeFirstWindowEnds() {
            Found<A> first = lastAtOrBefore(0);
            Found<A> right = rightWindow(0);
            for (Found<A> window : near) {
                if (window.start() > 0 && window.start() <= time) {
                    add(window.start(), window);
                }
            }
            copy(right);
            if (first != null && first.timestamp() < time) {
                openAfter(first.timestamp());
            }
            add(0, first);
        }

        /**
         * What a new right window must hold, or null if none is needed. It is read afresh, since an aggregator may change
         * the object that it is given.
         */
        private @Nullable Found<A> rightWindow(long earliestStart) {
            Found<A> last = lastAtOrBefore(time);
            return last == null || last.start() < earliestStart || last.timestamp() <= time || exists(time + 1)
                    ? null
                    : windows.get(bytes, last.start());
        }

        private void copy(@Nullable Found<A> right) {
            Table<K, A>.Row row = right == null ? null : table.row(key, bytes, time + 1);
            if (right != null && row != null) {
                row.set(right.value(), right.timestamp(), time, headers);
            }
        }

        /** Makes the previous record's right window, in which this record is the first. */
        private void openAfter(long previousTime) {
            if (!exists(previousTime + 1)) {
                add(previousTime + 1, null);
            }
        }

        /** Writes the window at this start as the base's aggregate with the record in it. */
        private void add(long start, @Nullable Found<A> base) {
            Table<K, A>.Row row = Durations.sum(start, sizeMs) >= closeTime ? table.row(key, bytes, start) : null;
            if (row == null) {
                context.dropped(DropReason.LATE);
            } else {
                row.set(
                        fold.apply(key, value, base == null ? null : base.value()),
                        base == null ? time : Math.max(time, base.timestamp()),
                        time,
                        headers);
            }
        }

        private boolean exists(long start) {
            Found<A> window = lastAtOrBefore(start);
            return window != null && window.start() == start;
        }

        private @Nullable Found<A> lastAtOrBefore(long start) {
            for (int i = near.size() - 1; i >= 0; i--) {
                if (near.get(i).start() <= start) {
                    return near.get(i);
                }
            }
            return null;
        }
    }
}
