package dev.millrace.streams.internal.tier;

import java.util.Arrays;

/**
 * A Bloom filter of the keys that have left a segment's memory. RocksDB takes microseconds to say that it lacks a key,
 * and this says so for nine in ten. It grows by adding a level as large as all before, so no key is needed twice.
 *
 * <p>Other threads may ask while keys are added, since they still find those in memory.
 */
final class Evicted {
    private static final int KEYS_PER_WORD = 6;
    private static final int BITS_PER_KEY = 5;
    private static final int SMALLEST = 8;

    private volatile long[][] levels = {};

    /** The highest timestamp among each level's keys. */
    private long[] newest = {};

    private long words;
    private long room;

    /** One that may have any key, for as long as one with no later timestamp than this is alive. */
    static Evicted anyUpTo(long timestamp) {
        Evicted filter = new Evicted();
        filter.levels = new long[][] {{-1}};
        filter.newest = new long[] {timestamp};
        filter.words = 1;
        return filter;
    }

    long bytes() {
        return words * Long.BYTES;
    }

    /** Makes room for about so many more keys. */
    void expect(int keys) {
        if (room < keys) {
            int size = (int) Math.min(1 << 30, Math.max(Math.max(SMALLEST, words), 2L * keys / KEYS_PER_WORD));
            long[][] more = Arrays.copyOf(levels, levels.length + 1);
            more[more.length - 1] = new long[size];
            levels = more;
            newest = Arrays.copyOf(newest, more.length);
            words += size;
            room = (long) size * KEYS_PER_WORD;
        }
    }

    /** Adds the key's first bytes, once there is room. */
    void add(byte[] key, int length, long timestamp) {
        newest[newest.length - 1] = Math.max(newest[newest.length - 1], timestamp);
        long hash = hash(key, length);
        long[] level = levels[levels.length - 1];
        long before = level[wordOf(hash, level)];
        level[wordOf(hash, level)] = before | bitsOf(hash);
        room -= (before & bitsOf(hash)) == bitsOf(hash) ? 0 : 1;
    }

    /** Drops the first levels, as far as all their keys have lower timestamps than this. */
    void dropBefore(long timestamp) {
        int dead = 0;
        while (dead < newest.length && newest[dead] < timestamp) {
            words -= levels[dead++].length;
        }
        if (dead > 0) {
            room = dead == newest.length ? 0 : room;
            levels = Arrays.copyOfRange(levels, dead, newest.length);
            newest = Arrays.copyOfRange(newest, dead, newest.length);
        }
    }

    boolean mayHave(byte[] key, int length) {
        long hash = hash(key, length);
        long bits = bitsOf(hash);
        boolean found = false;
        // Without an early exit, the levels' cache misses overlap.
        for (long[] level : levels) {
            found |= (level[wordOf(hash, level)] & bits) == bits;
        }
        return found;
    }

    /** Keys that were chosen to collide cost only reads, so the seed can be fixed, and the memory used repeatable. */
    private static long hash(byte[] key, int length) {
        return Segment.hash(0, key, length);
    }

    private static int wordOf(long hash, long[] level) {
        return (int) (((hash >>> 32) * level.length) >>> 32);
    }

    private static long bitsOf(long hash) {
        long bits = 0;
        for (int i = 0; i < BITS_PER_KEY; i++) {
            bits |= 1L << (hash >>> (6 * i));
        }
        return bits;
    }
}
