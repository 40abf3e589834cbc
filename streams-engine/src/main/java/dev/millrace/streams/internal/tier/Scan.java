package dev.millrace.streams.internal.tier;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Queue;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Walks a range a page at a time, laying memory over disk. A snapshot is told before each write, and lays the earlier
 * value over both.
 */
public final class Scan implements Iterator<Stored>, AutoCloseable {
    private static final int FIRST_PAGE = 16;
    private static final int LARGEST_PAGE = 1024;

    private final Tier tier;
    private final Range range;
    private final boolean reverse;
    private final Comparator<byte[]> direction;
    private final Queue<Stored> ready = new ArrayDeque<>();
    private final Map<Long, NavigableMap<byte[], Stored>> overwritten = new HashMap<>();
    private boolean watching;
    private @Nullable Long segment;
    private byte[] low;
    private byte @Nullable [] high;
    private int limit = FIRST_PAGE;

    Scan(Tier tier, Range range, boolean reverse, boolean snapshot) {
        this.tier = tier;
        this.range = range;
        this.reverse = reverse;
        this.direction = reverse ? (a, b) -> Arrays.compareUnsigned(b, a) : Arrays::compareUnsigned;
        this.low = range.low();
        enter(reverse ? range.lastSegment() : range.firstSegment());
        fill();
        if (snapshot && segment != null) {
            watching = true;
            tier.watch(this);
        }
    }

    @Override
    public boolean hasNext() {
        fill();
        return !ready.isEmpty();
    }

    @Override
    public Stored next() {
        fill();
        return ready.remove();
    }

    @Override
    public void close() {
        segment = null;
        if (watching) {
            watching = false;
            tier.unwatch(this);
        }
    }

    void beforeWrite(long segmentId, byte[] key) {
        if (range.contains(segmentId, key)) {
            overwritten
                    .computeIfAbsent(segmentId, id -> new TreeMap<>(direction))
                    .computeIfAbsent(
                            key.clone(),
                            copy -> requireNonNullElse(tier.peek(segmentId, copy), new Stored(copy, null, 0)));
        }
    }

    private void enter(long from) {
        Long found = tier.segmentFrom(from, reverse);
        segment = found != null && found >= range.firstSegment() && found <= range.lastSegment() ? found : null;
        low = range.low();
        high = range.high();
    }

    private void fill() {
        while (ready.isEmpty() && segment != null) {
            long id = segment;
            byte[] reached = high != null && Arrays.compareUnsigned(low, high) >= 0 ? null : readPage(id);
            if (reached != null && reverse) {
                high = reached;
            } else if (reached != null) {
                low = Range.after(reached);
            } else if (id != (reverse ? range.firstSegment() : range.lastSegment())) {
                enter(reverse ? id - 1 : id + 1);
            } else {
                segment = null;
            }
        }
        if (segment == null) {
            close();
        }
    }

    /** Returns the last key that the page covers, or null if it covers the rest of the segment. */
    private byte @Nullable [] readPage(long id) {
        List<List<Stored>> layers = tier.page(id, low, high, reverse, limit);
        byte[] reached = null;
        for (List<Stored> layer : layers) {
            if (layer.size() == limit) {
                byte[] last = layer.get(limit - 1).key();
                reached = reached == null || direction.compare(last, reached) < 0 ? last.clone() : reached;
            }
        }
        limit = Math.min(LARGEST_PAGE, 2 * limit);
        NavigableMap<byte[], Stored> earlier = overwritten.get(id);
        Collection<Stored> page =
                layers.size() == 1 && earlier == null ? layers.get(0) : merged(id, layers, earlier, reached);
        for (Stored entry : page) {
            if (entry.value() != null) {
                ready.add(entry);
            }
        }
        return reached;
    }

    private Collection<Stored> merged(
            long id,
            List<List<Stored>> layers,
            @Nullable NavigableMap<byte[], Stored> earlier,
            byte @Nullable [] reached) {
        NavigableMap<byte[], Stored> merged = new TreeMap<>(direction);
        layers.forEach(layer -> layer.forEach(entry -> merged.put(entry.key(), entry)));
        if (earlier != null) {
            Range rest = new Range(id, id, low, high);
            Map<byte[], Stored> covered = reached == null ? earlier : earlier.headMap(reached, true);
            covered.forEach((key, entry) -> {
                if (rest.contains(id, key)) {
                    merged.put(key, entry);
                }
            });
            covered.clear();
        }
        return (reached == null ? merged : merged.headMap(reached, true)).values();
    }
}
