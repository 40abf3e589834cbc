package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.format.Unmatched;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.ValueJoinerWithKey;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The records of a left or outer join that may yet find a partner, and the clock that both sides share. */
final class Partnerless<K, L, R> {
    private final Buffer buffer;
    private final Mark time;
    private final Encoding<K> keys;
    private final Encoding<L> leftValues;
    private final Encoding<R> rightValues;
    private final JoinWindows windows;

    private final NavigableSet<byte[]> lefts = new TreeSet<>(Arrays::compareUnsigned);
    private final NavigableSet<byte[]> rights = new TreeSet<>(Arrays::compareUnsigned);

    /** The timestamp whose window must close before the next release, or -1. */
    private final Mark awaited;

    Partnerless(OperatorContext<?, ?> context, StreamJoin.Waiting<K, L, R> where, JoinWindows windows) {
        this.buffer = new Buffer(context, where.store());
        this.time = Marks.of(context, where.store(), "time");
        this.keys = where.keys().open(context.config());
        this.leftValues = where.leftValues().open(context.config());
        this.rightValues = where.rightValues().open(context.config());
        this.windows = windows;
        this.awaited = Marks.of(context, where.store(), "awaited");
        Buffer.forEach(context, where.store(), (key, list) -> (Unmatched.isLeft(key) ? lefts : rights).add(key));
    }

    /** Moves the clock up to the timestamp, and gives its time. */
    long advance(long timestamp) {
        time.value = Math.max(time.value, timestamp);
        return time.value;
    }

    @SuppressWarnings("unchecked") // The side says which type the value has.
    void add(boolean isLeft, K key, Object value, long timestamp, Headers headers) {
        byte[] entry = Unmatched.key(timestamp, isLeft, keys.writePresent(key, headers));
        byte[] bytes =
                isLeft ? leftValues.writePresent((L) value, headers) : rightValues.writePresent((R) value, headers);
        Table<byte[], byte[]>.Row row = buffer.row(entry);
        byte[] list = row.value();
        row.set(Unmatched.append(list, isLeft, bytes), timestamp, timestamp, InFlight.NO_HEADERS);
        awaited.value = awaited.value < 0 ? timestamp : Math.min(awaited.value, timestamp);
        if (list == null) {
            (isLeft ? lefts : rights).add(entry);
        }
    }

    void cancel(boolean isLeft, K key, long waitingSince, long timestamp, Headers headers) {
        byte[] entry = Unmatched.key(waitingSince, isLeft, keys.writePresent(key, headers));
        if (buffer.take(entry, timestamp) != null) {
            (isLeft ? lefts : rights).remove(entry);
        }
    }

    /** Whether a side that reaches this far is to release now. */
    boolean hasWaited(long reachMs) {
        return awaited.value < 0 || isClosed(awaited.value, reachMs);
    }

    /** Joins the records whose windows have closed with null, oldest first. */
    <V> void release(
            ValueJoinerWithKey<? super K, ? super L, ? super R, ? extends V> joiner, Step<K, V> next, Headers headers) {
        long released = -1;
        for (byte[] entry = nextDue(); entry != null; entry = nextDue()) {
            released = Unmatched.timestampOf(entry);
            byte[] list = requireNonNull(buffer.take(entry, time.value));
            K key = keys.read(Unmatched.userKeyOf(entry), headers);
            for (byte[] value : Unmatched.values(list)) {
                boolean isLeft = Unmatched.isLeft(entry);
                V result = joiner.apply(
                        key,
                        leftValues.read(isLeft ? value : null, headers),
                        rightValues.read(isLeft ? null : value, headers));
                next.accept(key, result, released, headers);
            }
        }
        awaited.value = lefts.isEmpty() && rights.isEmpty() ? released : nextAwaited();
    }

    private byte @Nullable [] nextDue() {
        boolean left = !lefts.isEmpty() && isClosed(Unmatched.timestampOf(lefts.first()), windows.afterMs);
        boolean right = !rights.isEmpty() && isClosed(Unmatched.timestampOf(rights.first()), windows.beforeMs);
        if (left && (!right || Arrays.compareUnsigned(lefts.first(), rights.first()) < 0)) {
            return lefts.pollFirst();
        }
        return right ? rights.pollFirst() : null;
    }

    /**
     * Releases come when they do in Kafka Streams, so that the output has the same order. It waits for the record after
     * the oldest of both sides, or for the newest if only one side has any.
     */
    private long nextAwaited() {
        if (lefts.isEmpty() || rights.isEmpty()) {
            return Unmatched.timestampOf((lefts.isEmpty() ? rights : lefts).last());
        }
        byte[] both = Collections.max(List.of(lefts.first(), rights.first()), Arrays::compareUnsigned);
        return Stream.of(lefts.higher(both), rights.higher(both))
                .filter(Objects::nonNull)
                .mapToLong(Unmatched::timestampOf)
                .min()
                .orElse(Unmatched.timestampOf(both));
    }

    private boolean isClosed(long timestamp, long reachMs) {
        return time.value - timestamp - windows.gracePeriodMs() > reachMs;
    }
}
