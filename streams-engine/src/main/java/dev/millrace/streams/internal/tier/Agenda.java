package dev.millrace.streams.internal.tier;

import static java.util.Arrays.compareUnsigned;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The order in which a store's entries are due: a sorted set of keys, which usually start with a time. It counts against
 * the heap budget, and under pressure moves to pages in a scratch file. A change never reads that file, and a look-up
 * takes back only the pages that it needs. It is not durable; its owner fills it from the store.
 *
 * <p>The task's thread owns it. The caller must not change a key that it has added or was given.
 */
public final class Agenda {
    private static final int PAGE_BYTES = 16 << 10;

    /** Keeps the pages' bounds a small part of the whole, however long the keys are. */
    private static final int LEAST_PAGE_KEYS = 64;

    /** A tree's node and an array's header. */
    private static final int KEY_OVERHEAD = 64;

    private static final int PAGE_OVERHEAD = 160;
    private static final int ACCOUNTING_STEP = 4 << 10;
    private static final byte[] LOWEST = {};

    private final Usage usage;
    private final @Nullable Scratch scratch;
    private final NavigableSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);

    /** Keys that a page may still have. */
    private final NavigableSet<byte[]> removed = new TreeSet<>(Arrays::compareUnsigned);

    /** By their lowest keys. They do not overlap, but a key in memory may lie within one, or be in it too. */
    private final NavigableMap<byte[], Stretch> pages = new TreeMap<>(Arrays::compareUnsigned);

    private long keyBytes;
    private long pageBytes;
    private long accounted;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Stretch(byte[] low, byte[] high, Scratch.Place place) {
        long bytes() {
            return (long) PAGE_OVERHEAD + low.length + high.length;
        }
    }

    /** Without a directory it stays in memory. */
    Agenda(Usage usage, @Nullable Path directory) {
        this.usage = usage;
        this.scratch = directory == null ? null : new Scratch(directory);
    }

    /** Adds a key, which must not be empty. */
    public void add(byte[] key) {
        takeFrom(removed, key);
        addTo(keys, key);
        if (account() && usage.isOverLimit()) {
            evict();
        }
    }

    public void remove(byte[] key) {
        takeFrom(keys, key);
        Stretch page = valueOf(pages.floorEntry(key));
        if (page != null && compareUnsigned(key, page.high) <= 0) {
            addTo(removed, key);
        }
        account();
    }

    /** The lowest key, or null if there is none. */
    public byte @Nullable [] first() {
        if (pages.isEmpty()) {
            return keys.isEmpty() ? null : keys.first();
        }
        return after(LOWEST);
    }

    /** The lowest key above this one, or null if there is none. */
    public byte @Nullable [] after(byte[] key) {
        while (true) {
            byte[] found = keys.higher(key);
            Stretch page = valueOf(pages.floorEntry(key));
            if (page == null || compareUnsigned(page.high, key) <= 0) {
                page = valueOf(pages.higherEntry(key));
            }
            if (page == null || (found != null && compareUnsigned(found, page.low) < 0)) {
                return found;
            }
            load(page);
        }
    }

    /** The highest key, or null if there is none. */
    public byte @Nullable [] last() {
        while (true) {
            byte[] found = keys.isEmpty() ? null : keys.last();
            Stretch page = valueOf(pages.lastEntry());
            if (page == null || (found != null && compareUnsigned(found, page.high) >= 0)) {
                return found;
            }
            load(page);
        }
    }

    /** Moves the keys to pages, unless they are few. Each page that has changed is read and written once. */
    void evict() {
        if (scratch == null || keyBytes < PAGE_BYTES) {
            return;
        }
        while (!keys.isEmpty() || !removed.isEmpty()) {
            byte[] lowest = keys.isEmpty() || (!removed.isEmpty() && compareUnsigned(removed.first(), keys.first()) < 0)
                    ? removed.first()
                    : keys.first();
            Stretch page = valueOf(pages.floorEntry(lowest));
            if (page != null) {
                load(page);
            }
            byte[] end = pages.higherKey(lowest);
            store(end == null ? keys : keys.headSet(end), scratch);
        }
        account();
    }

    void close() {
        keys.clear();
        removed.clear();
        pages.clear();
        keyBytes = 0;
        pageBytes = 0;
        usage.add(-accounted);
        accounted = 0;
        if (scratch != null) {
            scratch.close();
        }
    }

    /** Divides the keys evenly, so that a page which has grown a little leaves no crumb. */
    private void store(SortedSet<byte[]> range, Scratch file) {
        List<byte[]> all = new ArrayList<>(range);
        range.clear();
        long length = all.stream().mapToLong(key -> key.length).sum();
        keyBytes -= length + (long) KEY_OVERHEAD * all.size();
        // The pages' bounds never leave memory. Pages that grow with their number keep them to the root of the whole.
        long count = Math.min(length / PAGE_BYTES, all.size() / Math.max(LEAST_PAGE_KEYS, pages.size())) + 1;
        for (long i = 0; i < count && !all.isEmpty(); i++) {
            List<byte[]> part = all.subList((int) (all.size() * i / count), (int) (all.size() * (i + 1) / count));
            Stretch page = new Stretch(part.get(0), part.get(part.size() - 1), file.write(part));
            pages.put(page.low, page);
            pageBytes += page.bytes();
        }
    }

    private void load(Stretch page) {
        pages.remove(page.low);
        pageBytes -= page.bytes();
        for (byte[] key : page.place.take()) {
            if (!removed.contains(key)) {
                addTo(keys, key);
            }
        }
        List.copyOf(removed.subSet(page.low, true, page.high, true)).forEach(key -> takeFrom(removed, key));
        account();
    }

    private void addTo(NavigableSet<byte[]> set, byte[] key) {
        keyBytes += set.add(key) ? KEY_OVERHEAD + key.length : 0;
    }

    private void takeFrom(NavigableSet<byte[]> set, byte[] key) {
        keyBytes -= !set.isEmpty() && set.remove(key) ? KEY_OVERHEAD + key.length : 0;
    }

    /** Tells the budget of a change that is worth it, and says whether it did. */
    private boolean account() {
        long change = keyBytes + pageBytes - accounted;
        if (Math.abs(change) < ACCOUNTING_STEP) {
            return false;
        }
        usage.add(change);
        accounted += change;
        return true;
    }

    private static @Nullable Stretch valueOf(Map.@Nullable Entry<byte[], Stretch> entry) {
        return entry == null ? null : entry.getValue();
    }
}
