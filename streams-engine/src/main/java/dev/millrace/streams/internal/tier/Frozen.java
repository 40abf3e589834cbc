package dev.millrace.streams.internal.tier;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.rocksdb.RocksDBException;

/** A copy of the entries that a checkpoint saves, which another thread can sort and write while the task goes on. */
public final class Frozen {
    /** Segments below this one have expired. */
    final long floor;

    final Arena arena = new Arena();
    private final Map<Long, LongStream.Builder> entries = new TreeMap<>();

    /** Takes one entry of {@link #arena}. */
    interface Visitor {
        void visit(long segment, int entry) throws RocksDBException;
    }

    Frozen(long floor) {
        this.floor = floor;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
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
    void drain(Visitor visitor) throws RocksDBException {
        for (Map.Entry<Long, LongStream.Builder> segment : entries.entrySet()) {
            long[] sorted = segment.getValue().build().toArray();
            new KeySort(arena).sort(sorted);
            for (long entry : sorted) {
                visitor.visit(segment.getKey(), (int) entry);
            }
        }
    }
}
