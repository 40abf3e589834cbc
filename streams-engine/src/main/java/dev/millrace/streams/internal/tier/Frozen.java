package dev.millrace.streams.internal.tier;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.rocksdb.RocksDBException;

/** A copy of the entries that a checkpoint saves, which another thread can sort and write while the task goes on. */
public final class Frozen {
    /** Runs of keys that are this short, or agree on this many bytes, are sorted by comparing them. */
    private static final int FEW = 6;

    private static final int DEEPEST = 128;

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
            sort(sorted, 0, sorted.length, 0);
            for (long entry : sorted) {
                visitor.visit(segment.getKey(), (int) entry);
            }
        }
    }

    /** Sorts by four key bytes at a time, which ride in the upper half of each address. */
    private void sort(long[] items, int from, int to, int depth) {
        if (to - from <= FEW) {
            sortByInsertion(items, from, to);
            return;
        }
        if (depth >= DEEPEST) {
            long[] sorted = Arrays.stream(items, from, to)
                    .mapToObj(item -> (int) item)
                    .sorted(arena::compareKeys)
                    .mapToLong(Integer::longValue)
                    .toArray();
            System.arraycopy(sorted, 0, items, from, sorted.length);
            return;
        }
        for (int i = from; i < to; i++) {
            int entry = (int) items[i];
            items[i] = (long) (arena.keyDigit(entry, depth) ^ Integer.MIN_VALUE) << 32 | Integer.toUnsignedLong(entry);
        }
        Arrays.sort(items, from, to);
        for (int start = from, end; start < to; start = end) {
            end = start + 1;
            while (end < to && items[end] >>> 32 == items[start] >>> 32) {
                end++;
            }
            if (end - start > 1) {
                sort(items, start, end, depth + Integer.BYTES);
            }
        }
    }

    private void sortByInsertion(long[] items, int from, int to) {
        for (int next = from + 1; next < to; next++) {
            long item = items[next];
            int at = next;
            for (; at > from && arena.compareKeys((int) items[at - 1], (int) item) > 0; at--) {
                items[at] = items[at - 1];
            }
            items[at] = item;
        }
    }
}
