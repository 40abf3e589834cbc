package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Range;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.internal.tier.Tier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the tier, as it is now or as it was at the last commit. */
final class TierEntries implements Entries {
    private static final byte[] LOWEST = {};

    private final Tier tier;
    private final @Nullable Timeline timeline;
    private final boolean persistent;
    private final boolean committed;

    TierEntries(Tier tier, @Nullable Timeline timeline, boolean persistent, boolean committed) {
        this.tier = tier;
        this.timeline = timeline;
        this.persistent = persistent;
        this.committed = committed;
    }

    @Override
    public void read(Cell cell) {
        if (committed) {
            tier.readCommitted(cell);
        } else {
            tier.read(cell);
        }
    }

    @Override
    public Cursor between(byte @Nullable [] first, byte @Nullable [] last, boolean reverse) {
        return scan(
                new Range(
                        Contents.ONLY_SEGMENT,
                        Contents.ONLY_SEGMENT,
                        requireNonNullElse(first, LOWEST),
                        last == null ? null : Range.after(last),
                        null),
                reverse);
    }

    @Override
    public Cursor startingWith(byte[] prefix) {
        return scan(
                new Range(Contents.ONLY_SEGMENT, Contents.ONLY_SEGMENT, prefix, Range.afterPrefix(prefix), null),
                false);
    }

    @Override
    public Cursor ofKey(byte[] userKey, Span span, boolean reverse) {
        return scan(groupOf(userKey, span), reverse).filter(row -> span.holds(row.key(), timeline()));
    }

    @Override
    public List<Stored> listOfKey(byte[] userKey, Span span) {
        if (committed) {
            return Entries.super.listOfKey(userKey, span);
        }
        List<Stored> rows = tier.list(groupOf(userKey, span));
        if (span.latestStart() != Long.MAX_VALUE) {
            rows.removeIf(row -> !span.holds(row.key(), timeline()));
        }
        return rows;
    }

    /** Kafka Streams' stores in memory list several keys by time; its persistent ones share the tier's order. */
    @Override
    public Cursor ofKeys(byte @Nullable [] first, byte @Nullable [] last, Span span, boolean reverse) {
        Timeline times = timeline();
        byte[] low = requireNonNullElse(first, LOWEST);
        long to = Math.min(span.to(), times.time());
        Range range = new Range(
                times.segmentOf(Math.max(0, span.from())),
                times.segmentOf(to),
                low,
                last == null ? null : beyond(low, last, to),
                null);
        // Keys differ in length, so a range of the tier's keys can hold entries of other user keys and times.
        Cursor rows = scan(range, reverse).filter(row -> {
            byte[] key = row.key();
            int length = key.length - times.suffix;
            return span.holds(key, times)
                    && Arrays.compareUnsigned(key, 0, length, low, 0, low.length) >= 0
                    && (last == null || Arrays.compareUnsigned(key, 0, length, last, 0, last.length) <= 0);
        });
        if (persistent) {
            return rows;
        }
        Comparator<Stored> byTime = Comparator.comparing(Stored::key, times::compareByTime);
        List<Stored> sorted = rows.drain();
        sorted.sort(reverse ? byTime.reversed() : byTime);
        return Cursor.of(sorted);
    }

    @Override
    public long oldestShown() {
        return timeline()
                .oldestShown(committed ? timeline().committedTime() : timeline().time());
    }

    @Override
    public long approximateSize() {
        return tier.approximateSize();
    }

    private Cursor scan(Range range, boolean reverse) {
        return committed ? tier.scanCommitted(range, reverse) : tier.scan(range, reverse);
    }

    /** The range ends at the clock, or on disk it would take in every longer key that starts with this one. */
    private Range groupOf(byte[] userKey, Span span) {
        Timeline times = timeline();
        long from = Math.max(0, span.from());
        long to = Math.min(span.to(), times.time());
        long last = to < from ? -1 : times.segmentOf(to);
        return new Range(
                times.segmentOf(from), last, times.keyOf(userKey, from, 0), times.keyOf(userKey, to, -1), userKey);
    }

    /** A bound above every entry of the keys. One that is a prefix of the last can sort after it, by its time. */
    private byte @Nullable [] beyond(byte[] first, byte[] last, long to) {
        byte[] bound = Range.afterPrefix(last);
        for (int length = 0; length < last.length && bound != null; length++) {
            if (Arrays.compareUnsigned(last, 0, length, first, 0, first.length) >= 0) {
                byte[] other = timeline().keyOf(Arrays.copyOf(last, length), to, -1);
                bound = Arrays.compareUnsigned(other, bound) > 0 ? other : bound;
            }
        }
        return bound;
    }

    private Timeline timeline() {
        return requireNonNull(timeline);
    }
}
