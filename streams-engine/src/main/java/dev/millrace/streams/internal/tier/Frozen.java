package dev.millrace.streams.internal.tier;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The entries that a checkpoint saves, which another thread can sort and write. They are either copied, so that the task
 * can go on, or borrowed from a tier that must not change until they are written.
 */
public final class Frozen {
    private final long floor;
    private final @Nullable Arena copies;
    private final Map<Long, Part> parts = new TreeMap<>();
    private @Nullable Part newest;
    private long bytes;

    /** Takes one entry. */
    interface Visitor<E extends Exception> {
        void visit(long segment, Arena arena, int entry) throws E;
    }

    /** One segment's entries, with an address in the lower half of each item. */
    private static final class Part {
        final long segment;
        final Arena arena;
        long[] items = new long[16];
        int count;
        boolean sorted;

        Part(long segment, Arena arena) {
            this.segment = segment;
            this.arena = arena;
        }
    }

    Frozen(long floor, boolean copy) {
        this.floor = floor;
        this.copies = copy ? new Arena() : null;
    }

    public boolean isEmpty() {
        return parts.isEmpty();
    }

    /** Segments below this one have expired. */
    public long floor() {
        return floor;
    }

    /** The room that its entries take. */
    public long bytes() {
        return copies != null ? copies.bytes() : bytes;
    }

    /** Gives each entry with its segment, in key order. */
    public void forEach(BiConsumer<Long, Stored> action) {
        drain((segment, arena, entry) -> action.accept(segment, arena.stored(entry)));
    }

    /** Takes the entry if the disk lacks it, and counts it as saved. */
    void save(Segment segment, int entry) {
        int state = segment.arena.state(entry);
        if ((state & Segment.UNSAVED) != 0) {
            boolean needed = Segment.matters(segment.arena, entry);
            if (needed && copies != null) {
                add(segment.id, copies, copies.copy(segment.arena, entry));
            } else if (needed) {
                add(segment.id, segment.arena, entry);
            }
            segment.arena.setState(entry, (state & ~Segment.UNSAVED) | (needed ? Segment.ON_DISK : 0));
        }
    }

    /** Adds a key that it does not have yet, to one that copies. */
    void add(long segment, Stored row) {
        Arena arena = requireNonNull(copies);
        byte[] value = row.value();
        int entry = arena.add(row.key(), value == null ? 0 : value.length);
        arena.set(entry, value, row.timestamp());
        add(segment, arena, entry);
    }

    /** Visits the entries in key order. */
    <E extends Exception> void drain(Visitor<E> visitor) throws E {
        for (Part part : parts.values()) {
            if (!part.sorted) {
                new KeySort(part.arena).sort(part.items, part.count);
                part.sorted = true;
            }
            for (int i = 0; i < part.count; i++) {
                visitor.visit(part.segment, part.arena, (int) part.items[i]);
            }
        }
    }

    private void add(long segment, Arena arena, int entry) {
        if (newest == null || newest.segment != segment) {
            newest = parts.computeIfAbsent(segment, id -> new Part(id, arena));
        }
        if (newest.count == newest.items.length) {
            newest.items = Arrays.copyOf(newest.items, newest.count + newest.count / 2);
        }
        newest.items[newest.count++] = Integer.toUnsignedLong(entry);
        bytes += arena.size(entry);
    }
}
