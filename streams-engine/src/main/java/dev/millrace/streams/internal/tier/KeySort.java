package dev.millrace.streams.internal.tier;

import java.util.Arrays;

/** Sorts an arena's entries by their keys, with few visits to the arena and no object for each. */
record KeySort(Arena arena) {
    /** Runs of keys that are this short, or agree on this many bytes, are sorted by comparing them. */
    private static final int FEW = 6;

    private static final int DEEPEST = 128;

    /** The lower half of each item is an entry's address. The upper half is overwritten. */
    void sort(long[] items, int count) {
        sort(items, 0, count, 0);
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
