package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.KeyValue;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.tier.Range;
import dev.millrace.streams.internal.tier.Scan;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.TimestampedWindowStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import dev.millrace.streams.state.WindowStore;
import dev.millrace.streams.state.WindowStoreIterator;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/** A store seen as values by key and window. */
public class WindowView<K, V> extends View<V> implements WindowStore<K, V> {
    /** The order in which Kafka Streams' stores in memory list several keys; its persistent ones share the tier's. */
    private static final Comparator<Stored> BY_TIME = Comparator.<Stored>comparingLong(
                    row -> Timeline.startOf(row.key()))
            .thenComparing(row -> Timeline.userKeyOf(row.key()), Arrays::compareUnsigned)
            .thenComparingInt(row -> Timeline.sequenceOf(row.key()));

    public WindowView(Storage storage) {
        super(storage);
    }

    /** The same with each value's timestamp. */
    public static final class Timestamped<K, V> extends WindowView<K, ValueAndTimestamp<V>>
            implements TimestampedWindowStore<K, V> {
        public Timestamped(Storage storage) {
            super(storage);
        }

        @Override
        boolean isTimestamped() {
            return true;
        }
    }

    @Override
    public void put(K key, @Nullable V value, long start) {
        byte[] userKey = contents().keyBytes(key);
        Timeline timeline = timeline();
        if (value == null && timeline.storage.retainDuplicates()) {
            return;
        }
        if (timeline.admit(start)) {
            write(timeline.segmentOf(start), Timeline.keyOf(userKey, start, timeline.nextSequence()), value);
        } else {
            contents().host.dropped(DropReason.LATE);
        }
    }

    @Override
    public @Nullable V fetch(K key, long start) {
        byte[] bytes = Timeline.keyOf(contents().keyBytes(key), start, 0);
        return start < timeline().oldestStart()
                ? null
                : valueOf(contents().tier.get(timeline().segmentOf(start), bytes));
    }

    @Override
    public WindowStoreIterator<V> fetch(K key, long timeFrom, long timeTo) {
        return ofKey(key, timeFrom, timeTo, false);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetch(@Nullable K keyFrom, @Nullable K keyTo, long timeFrom, long timeTo) {
        return ofKeys(keyFrom, keyTo, timeFrom, timeTo, false);
    }

    @Override
    public WindowStoreIterator<V> backwardFetch(K key, long timeFrom, long timeTo) {
        return ofKey(key, timeFrom, timeTo, true);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> backwardFetch(
            @Nullable K keyFrom, @Nullable K keyTo, long timeFrom, long timeTo) {
        return ofKeys(keyFrom, keyTo, timeFrom, timeTo, true);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> fetchAll(long timeFrom, long timeTo) {
        return fetch(null, null, timeFrom, timeTo);
    }

    @Override
    public KeyValueIterator<Windowed<K>, V> all() {
        return fetchAll(0, Long.MAX_VALUE);
    }

    private WindowStoreIterator<V> ofKey(K key, long from, long to, boolean reverse) {
        byte[] userKey = contents().keyBytes(key);
        byte[] low = Timeline.keyOf(userKey, Math.max(0, from), 0);
        Scan scan = scan(from, to, low, Range.after(Timeline.keyOf(userKey, to, Integer.MAX_VALUE)), reverse);
        Stream<Stored> rows = within(scan, userKey, userKey, from, to);
        return new Rows.OfWindows<V, Stored>(
                rows.iterator(),
                row -> new KeyValue<>(Timeline.startOf(row.key()), Nulls.allow(valueOf(row))),
                scan::close);
    }

    @SuppressWarnings("unchecked")
    private KeyValueIterator<Windowed<K>, V> ofKeys(
            @Nullable K keyFrom, @Nullable K keyTo, long from, long to, boolean reverse) {
        byte[] first = keyFrom == null ? new byte[0] : contents().keyBytes(keyFrom);
        byte[] last = keyTo == null ? null : contents().keyBytes(keyTo);
        Scan scan = scan(from, to, first, last == null ? null : beyond(first, last, to), reverse);
        Stream<Stored> rows = within(scan, first, last, from, to);
        if (!persistent()) {
            rows = rows.sorted(reverse ? BY_TIME.reversed() : BY_TIME).toList().stream();
        }
        return new Rows<Windowed<K>, V, Stored>(
                rows.iterator(),
                row -> new KeyValue<>((Windowed<K>) contents().key(row.key()), Nulls.allow(valueOf(row))),
                scan::close);
    }

    private Scan scan(long from, long to, byte[] low, byte @Nullable [] high, boolean reverse) {
        Timeline timeline = timeline();
        return contents()
                .tier
                .scan(
                        new Range(
                                timeline.segmentOf(Math.max(from, timeline.oldestStart())),
                                timeline.segmentOf(to),
                                low,
                                high),
                        reverse);
    }

    /** Keys differ in length, so a range of the tier's keys can hold windows of other user keys and times. */
    private Stream<Stored> within(Scan scan, byte[] first, byte @Nullable [] last, long from, long to) {
        long oldest = Math.max(from, timeline().oldestStart());
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(scan, Spliterator.ORDERED), false)
                .filter(row -> {
                    byte[] key = row.key();
                    int length = key.length - Timeline.SUFFIX;
                    return Timeline.startOf(key) >= oldest
                            && Timeline.startOf(key) <= to
                            && Arrays.compareUnsigned(key, 0, length, first, 0, first.length) >= 0
                            && (last == null || Arrays.compareUnsigned(key, 0, length, last, 0, last.length) <= 0);
                });
    }

    /** A bound above every window of the keys. One that is a prefix of the last can sort after it, by its time. */
    private static byte @Nullable [] beyond(byte[] first, byte[] last, long to) {
        byte[] bound = Range.afterPrefix(last);
        for (int length = 0; length < last.length && bound != null; length++) {
            if (Arrays.compareUnsigned(last, 0, length, first, 0, first.length) >= 0) {
                byte[] other = Range.after(Timeline.keyOf(Arrays.copyOf(last, length), to, Integer.MAX_VALUE));
                bound = Arrays.compareUnsigned(other, bound) > 0 ? other : bound;
            }
        }
        return bound;
    }

    private Timeline timeline() {
        return requireNonNull(contents().timeline);
    }
}
