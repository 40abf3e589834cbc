package dev.millrace.streams.internal.tier;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Walks a range a page at a time, laying memory over disk, and a shadow over both. A snapshot is told before each write,
 * and keeps in a shadow of its own what it has yet to reach.
 */
final class Scan implements Cursor {
    private static final int FIRST_PAGE = 16;
    private static final int LARGEST_PAGE = 1024;

    private final Tier tier;
    private final Range range;
    private final boolean reverse;
    private final Comparator<byte[]> direction;
    private final Queue<Stored> ready = new ArrayDeque<>();
    private @Nullable Shadow shadow;
    private boolean watching;
    private @Nullable Long segment;
    private byte[] low;
    private byte @Nullable [] high;
    private int limit = FIRST_PAGE;

    Scan(Tier tier, Range range, boolean reverse, @Nullable Shadow shadow) {
        this.tier = tier;
        this.range = range;
        this.reverse = reverse;
        this.shadow = shadow;
        this.direction = reverse ? (a, b) -> Arrays.compareUnsigned(b, a) : Arrays::compareUnsigned;
        this.low = range.low();
        enter(reverse ? range.lastSegment() : range.firstSegment());
        fill();
    }

    /** Hides the owner's writes from now on. */
    Scan asSnapshot() {
        if (segment != null) {
            watching = true;
            tier.watch(this);
        }
        return this;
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

    void beforeWrite(Cell cell) {
        if (isAhead(cell.segmentId, cell.key)) {
            shadow = shadow == null ? new Shadow(new Usage(null)) : shadow;
            shadow.keep(cell, tier);
        }
    }

    private boolean isAhead(long id, byte[] key) {
        if (segment == null || id == segment) {
            return segment != null && Range.isBetween(key, low, high);
        }
        return (reverse ? id < segment && id >= range.firstSegment() : id > segment && id <= range.lastSegment())
                && Range.isBetween(key, range.low(), range.high());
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
        Page wanted = new Page(range, id, low, high, reverse, limit);
        List<List<Stored>> layers = tier.layers(wanted, shadow);
        byte[] reached = null;
        List<Stored> page = List.of();
        for (List<Stored> layer : layers) {
            if (wanted.isFull(layer)) {
                byte[] last = layer.get(layer.size() - 1).key();
                reached = reached == null || direction.compare(last, reached) < 0 ? last.clone() : reached;
            }
            page = overlay(page, layer);
        }
        limit = Math.min(LARGEST_PAGE, 2 * limit);
        for (Stored entry : page) {
            if (entry.value() != null
                    && range.admits(entry.key())
                    && (reached == null || layers.size() == 1 || direction.compare(entry.key(), reached) <= 0)) {
                ready.add(entry);
            }
        }
        return reached;
    }

    /** Merges two ordered lists. Where both have a key, the upper one's entry counts. */
    private List<Stored> overlay(List<Stored> lower, List<Stored> upper) {
        if (lower.isEmpty() || upper.isEmpty()) {
            return lower.isEmpty() ? upper : lower;
        }
        List<Stored> merged = new ArrayList<>(lower.size() + upper.size());
        int next = 0;
        for (Stored entry : upper) {
            for (int order;
                    next < lower.size()
                            && (order = direction.compare(lower.get(next).key(), entry.key())) <= 0;
                    next++) {
                if (order < 0) {
                    merged.add(lower.get(next));
                }
            }
            merged.add(entry);
        }
        merged.addAll(lower.subList(next, lower.size()));
        return merged;
    }
}
