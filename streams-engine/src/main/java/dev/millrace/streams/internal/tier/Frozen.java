package dev.millrace.streams.internal.tier;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.LongStream;

/** A copy of the entries that a checkpoint saves, which another thread can sort and write while the task goes on. */
public final class Frozen {
    final long floor;

    final Arena arena = new Arena();
    private final Map<Long, LongStream.Builder> entries = new TreeMap<>();

    /** Takes one entry of {@link #arena}. */
    interface Visitor<E extends Exception> {
        void visit(long segment, int entry) throws E;
    }

    Frozen(long floor) {
        this.floor = floor;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Segments below this one have expired. */
    public long floor() {
        return floor;
    }

    /** Gives each entry with its segment, in key order. It can be called once. */
    public void forEach(BiConsumer<Long, Stored> action) {
        drain((segment, entry) -> action.accept(segment, arena.stored(entry)));
    }

    /** Copies the entry if the disk lacks it, and counts it as saved. */
    void save(Segment segment, int entry) {
        int state = segment.arena.state(entry);
        if ((state & Segment.UNSAVED) != 0) {
            boolean needed = Segment.matters(segment.arena, entry);
            if (needed) {
                entries.computeIfAbsent(segment.id, id -> LongStream.builder()).add(arena.copy(segment.arena, entry));
            }
            segment.arena.setState(entry, (state & ~Segment.UNSAVED) | (needed ? Segment.ON_DISK : 0));
        }
    }

    /** Visits the entries in key order. It can be called once. */
    <E extends Exception> void drain(Visitor<E> visitor) throws E {
        for (Map.Entry<Long, LongStream.Builder> segment : entries.entrySet()) {
            long[] sorted = segment.getValue().build().toArray();
            new KeySort(arena).sort(sorted);
            for (long entry : sorted) {
                visitor.visit(segment.getKey(), (int) entry);
            }
        }
    }
}
