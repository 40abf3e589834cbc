package dev.millrace.streams.internal.tier;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A segment's entries by their key less its suffix, each group in key order: a user's key's windows, sessions or
 * versions. Most groups have one entry, which then sits in the hash table itself. The tier's lock guards it.
 *
 * <p>A tombstone that hides nothing may stay in its group, and leaves when an entry is put beside it.
 */
final class Groups {
    private static final long IS_LIST = 1L << 32;
    private static final int HASH_SHIFT = 33;
    private static final int ARRAY_BYTES = 24;
    private static final int[] EMPTY = {0};

    private final Arena arena;
    private final int suffix;

    /** A list is a count and then that many addresses. */
    private final List<int[]> lists = new ArrayList<>();

    private final int[] single = {1, Arena.NONE};

    /** From the top: 31 bits of hash, whether the group is a list, and the list's number or the entry; zero where free. */
    private long[] slots = new long[16];

    private int size;
    private long listBytes;

    /** Indexes these entries, which may come in any order. */
    Groups(Arena arena, int suffix, IntStream entries) {
        this.arena = arena;
        this.suffix = suffix;
        entries.forEach(entry -> put(entry, arena.key(entry), false));
        for (int[] list : lists) {
            int[] sorted = Arrays.stream(list, 1, 1 + list[0])
                    .boxed()
                    .sorted(arena::compareKeys)
                    .mapToInt(Integer::intValue)
                    .toArray();
            System.arraycopy(sorted, 0, list, 1, sorted.length);
        }
    }

    long bytes() {
        return (long) Long.BYTES * slots.length + listBytes;
    }

    /** Adds an entry, or notes its new address. */
    void put(int entry, byte[] key) {
        put(entry, key, true);
    }

    /** Adds the group's entries between the page's bounds, with the tombstones that hide something. */
    void collect(byte[] group, Page page, List<Stored> into) {
        int[] list = listAt(find(group, group.length, Segment.hash(group, group.length) >>> 1));
        byte[] high = page.high();
        int from = firstFrom(list, page.low());
        int to = high == null ? list[0] + 1 : firstFrom(list, high);
        long bytes = 0;
        for (int i = 0, count = 0; i < to - from && !page.isFull(count, bytes); i++) {
            int entry = list[page.reverse() ? to - 1 - i : from + i];
            if (Segment.matters(arena, entry)) {
                Stored row = arena.stored(entry);
                into.add(row);
                bytes += row.bytes();
                count++;
            }
        }
    }

    private void put(int entry, byte[] key, boolean inOrder) {
        int hash = Segment.hash(key, key.length - suffix) >>> 1;
        int slot = find(key, key.length - suffix, hash);
        int[] list = listAt(slot);
        int from = inOrder ? firstFrom(list, key) : list[0] + 1;
        int to = from;
        while (from > 1 && !Segment.matters(arena, list[from - 1])) {
            from--;
        }
        while (to <= list[0] && (arena.hasKey(list[to], key) || !Segment.matters(arena, list[to]))) {
            to++;
        }
        int count = list[0] - (to - from) + 1;
        boolean isList = (slots[slot] & IS_LIST) != 0;
        if (count == 1 && !isList) {
            size += slots[slot] == 0 ? 1 : 0;
            slots[slot] = (long) hash << HASH_SHIFT | Integer.toUnsignedLong(entry);
            growIfFull();
            return;
        }
        if (count >= list.length) {
            listBytes += (isList ? 0 : ARRAY_BYTES) + (long) Integer.BYTES * list.length;
            list = Arrays.copyOf(list, 2 * list.length);
            if (isList) {
                lists.set((int) slots[slot], list);
            } else {
                slots[slot] = (long) hash << HASH_SHIFT | IS_LIST | lists.size();
                lists.add(list);
            }
        }
        System.arraycopy(list, to, list, from + 1, list[0] + 1 - to);
        list[from] = entry;
        list[0] = count;
    }

    /** The slot of the group that is named by the key's first bytes, or the free one where it belongs. */
    private int find(byte[] key, int length, int hash) {
        int mask = slots.length - 1;
        int i = hash & mask;
        while (slots[i] != 0
                && !(slots[i] >>> HASH_SHIFT == hash && arena.hasKeyBefore(listAt(i)[1], suffix, key, length))) {
            i = (i + 1) & mask;
        }
        return i;
    }

    private int[] listAt(int slot) {
        long word = slots[slot];
        if ((word & IS_LIST) != 0) {
            return lists.get((int) word);
        }
        single[1] = (int) word;
        return word == 0 ? EMPTY : single;
    }

    /** The index of the first entry that is not below the key. Most keys come in order, so the last is tried first. */
    private int firstFrom(int[] list, byte[] key) {
        int low = 1;
        int high = list[0] + 1;
        for (int middle = high - 1; low < high; middle = (low + high) >>> 1) {
            if (arena.compareKey(list[middle], key) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void growIfFull() {
        if (size > slots.length / 8 * 5) {
            slots = Segment.rehashed(slots, 2 * slots.length, HASH_SHIFT);
        }
    }
}
