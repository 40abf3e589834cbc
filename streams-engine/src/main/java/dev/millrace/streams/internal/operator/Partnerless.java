package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.core.Releaser;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.format.Unmatched;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.internal.tier.Agenda;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.ValueJoinerWithKey;
import java.util.Arrays;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The records of a left or outer join that may yet find a partner, and the clock that both sides share. */
final class Partnerless<K, L, R> {
    private final String store;

    private final Buffer buffer;
    private final Mark time;
    private final Encoding<K> keys;
    private final Encoding<L> leftValues;
    private final Encoding<R> rightValues;
    private final JoinWindows windows;

    private final Agenda lefts;
    private final Agenda rights;

    /** The timestamp whose window must close before the next release, or -1. */
    private final Mark awaited;

    Partnerless(OperatorContext<?, ?> context, StreamJoin.Waiting<K, L, R> where, JoinWindows windows) {
        this.store = where.store();

        this.buffer = new Buffer(context, store);
        this.lefts = buffer.agenda();
        this.rights = buffer.agenda();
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

    OwnClock clock(Runnable release) {
        return new OwnClock(time, () -> lefts.first() != null || rights.first() != null, release);
    }

    /** Whether a side that reaches this far is to release now. */
    boolean hasWaited(long reachMs) {
        return awaited.value < 0 || isClosed(awaited.value, reachMs);
    }

    /** Joins the records whose windows have closed with null, oldest first. */
    <V> void release(
            ValueJoinerWithKey<? super K, ? super L, ? super R, ? extends V> joiner,
            Step<K, V> next,
            Releaser releaser,
            Headers headers) {
        long released = -1;
        for (byte[] entry = nextDue(); entry != null; entry = nextDue()) {
            long timestamp = Unmatched.timestampOf(entry);
            boolean isLeft = Unmatched.isLeft(entry);
            byte[] keyBytes = Unmatched.userKeyOf(entry);
            (isLeft ? lefts : rights).remove(entry);
            for (byte[] value : Unmatched.values(requireNonNull(buffer.take(entry, time.value)))) {
                releaser.release(new Released(store, keyBytes, value, timestamp, InFlight.NO_HEADERS), () -> {
                    K key = keys.read(keyBytes, headers);
                    V result = joiner.apply(
                            key,
                            leftValues.read(isLeft ? value : null, headers),
                            rightValues.read(isLeft ? null : value, headers));
                    next.accept(key, result, timestamp, headers);
                });
            }
            released = timestamp;
        }
        awaited.value = Math.max(released, nextAwaited());
    }

    private byte @Nullable [] nextDue() {
        return lower(due(lefts.first(), windows.afterMs), due(rights.first(), windows.beforeMs));
    }

    private byte @Nullable [] due(byte @Nullable [] entry, long reachMs) {
        return entry != null && isClosed(Unmatched.timestampOf(entry), reachMs) ? entry : null;
    }

    /**
     * Releases come when they do in Kafka Streams, so that the output has the same order. If both sides have records, it
     * waits for the one that follows the oldest of each; otherwise for the newest; but never for one that is older than
     * the last that it released.
     */
    private long nextAwaited() {
        byte[] left = lefts.first();
        byte[] right = rights.first();
        if (left == null || right == null) {
            byte[] newest = (left == null ? rights : lefts).last();
            return newest == null ? -1 : Unmatched.timestampOf(newest);
        }
        byte[] both = Arrays.compareUnsigned(left, right) < 0 ? right : left;
        byte[] following = Unmatched.count(requireNonNull(buffer.row(both).value())) > 1
                ? both
                : lower(lefts.after(both), rights.after(both));
        return Unmatched.timestampOf(following == null ? both : following);
    }

    private static byte @Nullable [] lower(byte @Nullable [] one, byte @Nullable [] other) {
        return one == null || (other != null && Arrays.compareUnsigned(other, one) < 0) ? other : one;
    }

    private boolean isClosed(long timestamp, long reachMs) {
        return time.value - timestamp - windows.gracePeriodMs() > reachMs;
    }
}
