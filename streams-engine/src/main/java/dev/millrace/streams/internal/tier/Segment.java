package dev.millrace.streams.internal.tier;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The part of a store that expires as one, as far as it is in memory: an open-addressing hash index over an arena. An
 * entry is never removed, only left out when the segment is {@linkplain #rebuilt rebuilt}.
 */
final class Segment {
    /** The entry differs from what the last checkpoint took. */
    static final int UNSAVED = 1;

    /** The disk may hold a value for the key, so a tombstone has to stay until it is saved. */
    static final int ON_DISK = 2;

    /** The entry was read while it was in memory, which makes it worth keeping under pressure. */
    static final int HOT = 4;

    /** The bits above hold the entry's position in the journal, plus one. */
    static final int FLAG_BITS = 3;

    static final int FLAGS = (1 << FLAG_BITS) - 1;

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Random, so that nobody can choose keys that collide. */
    private static final long SEED = new SplittableRandom().nextLong();

    private static final long MULTIPLIER = 0x9e3779b97f4a7c15L;
    private static final int ORDER_BYTES_PER_KEY = 64;
    private static final int LEAST_ORDER_CREDIT = 100;
    private static final int TOLERATED_WASTE = 64 << 10;

    final long id;
    final Arena arena = new Arena();

    /** Whether memory holds all of the segment, so that the disk need not be asked. */
    final boolean complete;

    /** Its number in the journal, or -1. */
    int number = -1;

    private final Usage usage;

    /** A hash in the upper half and an address in the lower; zero where free. */
    private long[] slots = new long[16];

    private int entries;
    private int live;
    private long waste;
    private long accounted;
    private long orderBytes;

    /** How many more changes the order is kept up for, unless it is used again. By then it has cost as much as building it. */
    private int orderCredit;

    /** Built when a range is asked for. */
    private @Nullable NavigableSet<byte[]> order;

    /** Built when a group is first asked for, and kept up from then on. */
    private @Nullable Groups groups;

    /** What the disk may have that memory lacks; null where that is unknown, or nothing. */
    private @Nullable Evicted evicted;

    /** The number of a key's last bytes that {@link #evicted} disregards. */
    private final int suffix;

    Segment(long id, boolean complete, int suffix, Usage usage) {
        this.suffix = suffix;
        this.id = id;
        this.complete = complete;
        this.usage = usage;
    }

    /** Hashes the key's first bytes. */
    static int hash(byte[] key, int length) {
        return (int) hash(SEED, key, length);
    }

    static long hash(long seed, byte[] key, int length) {
        long hash = seed + length;
        if (length < Long.BYTES) {
            long word = 0;
            for (int at = 0; at < length; at++) {
                word = word << 8 | (key[at] & 0xff);
            }
            return mix(mix(hash) ^ word);
        }
        for (int at = 0; at < length - Long.BYTES; at += Long.BYTES) {
            hash = mix(hash ^ (long) WORD.get(key, at));
        }
        return mix(mix(hash ^ (long) WORD.get(key, length - Long.BYTES)));
    }

    int live() {
        return live;
    }

    long bytes() {
        return accounted;
    }

    /** The key's entry, which may be a tombstone, or {@link Arena#NONE}. */
    int find(byte[] key, int hash) {
        long[] table = slots;
        int mask = table.length - 1;
        for (int i = hash & mask; ; i = (i + 1) & mask) {
            long slot = table[i];
            if (slot == 0 || ((int) (slot >>> 32) == hash && arena.hasKey((int) slot, key))) {
                return (int) slot;
            }
        }
    }

    /** Whether the disk has to be asked for a key that memory lacks. */
    boolean mayHaveOnDisk(byte[] key) {
        Evicted filter = evicted;
        return !complete && (filter == null || filter.mayHave(key, key.length - suffix));
    }

    /** Whether the disk may have more of the range than memory does. */
    boolean mayHaveOnDisk(Range range) {
        return (range.group() == null || suffix == 0) ? !complete : mayHaveOnDisk(range.low());
    }

    long filterBytes() {
        return evicted == null ? 0 : evicted.bytes();
    }

    /** Notes the keys ahead of an eviction, or gives the filter up if it then takes more than the room. */
    void noteEviction(long room) {
        Evicted filter = complete ? new Evicted() : evicted;
        if (filter != null) {
            filter.expect(live);
        }
        evicted = filter != null && filter.bytes() <= room ? filter : null;
        if (filter != null && evicted != null) {
            arena.forEach(entry -> {
                if (arena.valueLength(entry) >= 0) {
                    filter.add(arena.key(entry), arena.keyLength(entry) - suffix, arena.timestamp(entry));
                }
            });
        }
    }

    /** See {@link Tier#timestampsLieBetween}. */
    void timestampsLieBetween(long lowest, long highest) {
        if (evicted != null) {
            evicted.dropBefore(lowest);
        } else if (!complete) {
            evicted = Evicted.anyUpTo(highest);
        }
        account();
    }

    /** Writes to the entry that {@link #find} gave, and returns its address, which changes if the value did not fit. */
    int write(int found, byte[] key, int hash, byte @Nullable [] value, long timestamp) {
        int length = value == null ? 0 : value.length;
        int entry = found;
        boolean was = found != Arena.NONE && arena.valueLength(found) >= 0;
        if (found != Arena.NONE && !was && value != null) {
            waste -= arena.size(found);
        }
        if (found == Arena.NONE) {
            entry = arena.add(key, length);
            arena.setState(entry, mayHaveOnDisk(key) ? ON_DISK : 0);
            index(hash, entry);
        } else if (length > arena.capacity(found) && !arena.extend(found, length)) {
            // A value that grows once tends to grow again.
            entry = move(found, key, hash, was ? length + length / 4 : length);
        }
        arena.set(entry, value, timestamp);
        if (groups != null && (entry != found || !was) && matters(arena, entry)) {
            groups.put(entry, key);
        }
        if (was != (value != null) || found == Arena.NONE) {
            presenceChanged(entry, key, was, value != null);
        }
        return entry;
    }

    /** Adds the page's entries, with the tombstones that hide something on disk. */
    void collect(Page page, List<Stored> into) {
        byte[] group = page.range().group();
        if (group != null) {
            groups(page.range().low().length - group.length).collect(group, page, into);
            return;
        }
        Iterator<byte[]> keys = page.within(order()).iterator();
        long bytes = 0;
        for (int count = 0; !page.isFull(count, bytes) && keys.hasNext(); count++) {
            byte[] key = keys.next();
            Stored row = arena.stored(find(key, hash(key, key.length)));
            into.add(row);
            bytes += row.bytes();
        }
    }

    /** Whether the entry has a value, or hides one on disk. */
    static boolean matters(Arena arena, int entry) {
        return arena.valueLength(entry) >= 0 || (arena.state(entry) & ON_DISK) != 0;
    }

    /** A table of this size with the same slots, whose hashes lie above the shift. */
    static long[] rehashed(long[] table, int size, int shift) {
        long[] larger = new long[size];
        for (long slot : table) {
            if (slot != 0) {
                place(larger, slot, shift);
            }
        }
        return larger;
    }

    private Groups groups(int length) {
        if (groups == null) {
            groups = new Groups(arena, length, entriesThatMatter());
            account();
        }
        return groups;
    }

    private IntStream entriesThatMatter() {
        return Arrays.stream(slots)
                .mapToInt(slot -> (int) slot)
                .filter(entry -> entry != Arena.NONE && matters(arena, entry));
    }

    private NavigableSet<byte[]> order() {
        if (order == null) {
            NavigableSet<byte[]> keys = new TreeSet<>(Arrays::compareUnsigned);
            // A tree takes keys several times faster in order.
            long[] sorted = entriesThatMatter().asLongStream().toArray();
            new KeySort(arena).sort(sorted, sorted.length);
            for (long entry : sorted) {
                addToOrder(keys, arena.key((int) entry));
            }
            order = keys;
            account();
        }
        orderCredit = order.size() + LEAST_ORDER_CREDIT;
        return order;
    }

    boolean isWasteful() {
        return waste > TOLERATED_WASTE && waste > arena.bytes() / 2;
    }

    /**
     * A copy without waste. The journal must be empty, and no checkpoint under way.
     *
     * @param evict whether to keep only hot entries, up to a third of the size; everything must then be saved
     */
    Segment rebuilt(boolean evict) {
        Segment copy = new Segment(id, complete && !evict, suffix, usage);
        copy.evicted = evicted;
        copy.reserve(evict ? 0 : live);
        arena.forEach(entry -> {
            int state = arena.state(entry);
            boolean present = arena.valueLength(entry) >= 0;
            boolean keep = evict
                    ? present && (state & HOT) != 0 && copy.arena.bytes() + arena.size(entry) < arena.bytes() / 3
                    : present || (state & (UNSAVED | ON_DISK)) == (UNSAVED | ON_DISK);
            if (keep) {
                int kept = copy.arena.copy(arena, entry);
                copy.arena.setState(kept, evict ? state & ~HOT : state);
                byte[] key = arena.key(entry);
                copy.index(hash(key, key.length), kept);
                copy.live += present ? 1 : 0;
            }
        });
        copy.account();
        return copy;
    }

    void release() {
        usage.add(-accounted);
        accounted = 0;
    }

    private void presenceChanged(int entry, byte[] key, boolean was, boolean is) {
        live += (is ? 1 : 0) - (was ? 1 : 0);
        waste += is ? 0 : arena.size(entry);
        if (order != null && --orderCredit < 0) {
            order = null;
            orderBytes = 0;
        } else if (order != null) {
            if (matters(arena, entry)) {
                addToOrder(order, key.clone());
            } else if (order.remove(key)) {
                orderBytes -= ORDER_BYTES_PER_KEY + key.length;
            }
        }
        account();
    }

    private void addToOrder(Set<byte[]> keys, byte[] key) {
        orderBytes += keys.add(key) ? ORDER_BYTES_PER_KEY + key.length : 0;
    }

    private int move(int old, byte[] key, int hash, int room) {
        int entry = arena.add(key, room);
        arena.setState(entry, arena.state(old));
        arena.setState(old, 0);
        arena.set(old, null, 0);
        waste += arena.size(old);
        int i = hash & (slots.length - 1);
        while ((int) slots[i] != old) {
            i = (i + 1) & (slots.length - 1);
        }
        slots[i] = slotOf(hash, entry);
        account();
        return entry;
    }

    private void index(int hash, int entry) {
        reserve(++entries);
        place(slots, slotOf(hash, entry), Integer.SIZE);
    }

    private void reserve(int count) {
        if (count > slots.length / 8 * 5) {
            slots = rehashed(slots, Integer.highestOneBit(count / 5 * 8 + 8) * 2, Integer.SIZE);
        }
    }

    private void account() {
        long now = arena.bytes()
                + (long) Long.BYTES * slots.length
                + orderBytes
                + filterBytes()
                + (groups == null ? 0 : groups.bytes());
        if (now != accounted) {
            usage.add(now - accounted);
            accounted = now;
        }
    }

    private static void place(long[] table, long slot, int shift) {
        int i = (int) (slot >>> shift) & (table.length - 1);
        while (table[i] != 0) {
            i = (i + 1) & (table.length - 1);
        }
        table[i] = slot;
    }

    private static long slotOf(int hash, int entry) {
        return (long) hash << 32 | Integer.toUnsignedLong(entry);
    }

    private static long mix(long word) {
        return Math.multiplyHigh(word, MULTIPLIER) ^ (word * MULTIPLIER);
    }
}
