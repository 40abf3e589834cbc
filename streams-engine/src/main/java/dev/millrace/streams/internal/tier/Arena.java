package dev.millrace.streams.internal.tier;

import dev.millrace.streams.errors.ProcessorStateException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Entries packed into byte arrays, so that the garbage collector sees no object for each. An entry is a header, the key,
 * and room for the value. Its address is a page and an offset in units of eight bytes, and is never zero.
 */
final class Arena {
    static final int NONE = 0;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());

    private static final int KEY_LENGTH = 0;
    private static final int VALUE_LENGTH = 4;
    private static final int CAPACITY = 8;
    private static final int STATE = 12;
    private static final int TIMESTAMP = 16;
    private static final int HEADER = 24;

    private static final int OFFSET_BITS = 15;
    private static final int FIRST_PAGE = 1 << 10;

    /** Below the size at which G1 treats an array as humongous. A larger entry has a page to itself. */
    private static final int FULL_PAGE = 8 << OFFSET_BITS;

    /** G1's smallest. An array of half that size takes whole regions. */
    private static final int REGION = 1 << 20;

    private byte[][] pages = {new byte[0]};
    private int[] ends = {0};
    private int last;
    private long bytes;

    long bytes() {
        return bytes;
    }

    /** Appends a tombstone with room for a value of this size. */
    int add(byte[] key, int room) {
        int entry = allocate(key.length, room);
        System.arraycopy(key, 0, page(entry), offset(entry) + HEADER, key.length);
        return entry;
    }

    /** Appends a copy of another arena's entry, without its state or its spare room. */
    int copy(Arena from, int original) {
        byte[] source = from.page(original);
        int at = offset(original);
        int keyLength = intAt(source, at + KEY_LENGTH);
        int valueLength = intAt(source, at + VALUE_LENGTH);
        int room = Math.max(0, valueLength);
        int entry = allocate(keyLength, room);
        INT.set(page(entry), offset(entry) + VALUE_LENGTH, valueLength);
        System.arraycopy(source, at + TIMESTAMP, page(entry), offset(entry) + TIMESTAMP, Long.BYTES + keyLength + room);
        return entry;
    }

    /** Makes room for a value of this size if the entry is the newest and its page has that room, and says whether it did. */
    boolean extend(int entry, int room) {
        int at = offset(entry);
        int size = sizeFor(keyLength(entry), room);
        if (entry >>> OFFSET_BITS != last || at + size(entry) != ends[last] || size > pages[last].length - at) {
            return false;
        }
        ends[last] = at + size;
        INT.set(pages[last], at + CAPACITY, size - HEADER - keyLength(entry));
        return true;
    }

    /** Overwrites the value, which has to fit. */
    void set(int entry, byte @Nullable [] value, long timestamp) {
        byte[] page = page(entry);
        int at = offset(entry);
        INT.set(page, at + VALUE_LENGTH, value == null ? -1 : value.length);
        LONG.set(page, at + TIMESTAMP, timestamp);
        if (value != null) {
            System.arraycopy(value, 0, page, at + HEADER + intAt(page, at + KEY_LENGTH), value.length);
        }
    }

    boolean hasKey(int entry, byte[] key) {
        byte[] page = page(entry);
        int start = offset(entry) + HEADER;
        return Arrays.equals(page, start, start + intAt(page, offset(entry) + KEY_LENGTH), key, 0, key.length);
    }

    /** Whether the entry's key, less a suffix of this length, is the other key's first bytes. */
    boolean hasKeyBefore(int entry, int suffix, byte[] key, int length) {
        int start = offset(entry) + HEADER;
        return Arrays.equals(page(entry), start, start + keyLength(entry) - suffix, key, 0, length);
    }

    int compareKey(int entry, byte[] key) {
        int start = offset(entry) + HEADER;
        return Arrays.compareUnsigned(page(entry), start, start + keyLength(entry), key, 0, key.length);
    }

    int compareKeys(int entry, int other) {
        int start = offset(entry) + HEADER;
        int otherStart = offset(other) + HEADER;
        return Arrays.compareUnsigned(
                page(entry), start, start + keyLength(entry), page(other), otherStart, otherStart + keyLength(other));
    }

    Stored stored(int entry) {
        return new Stored(key(entry), value(entry), timestamp(entry));
    }

    byte[] key(int entry) {
        int start = offset(entry) + HEADER;
        return Arrays.copyOfRange(page(entry), start, start + keyLength(entry));
    }

    byte @Nullable [] value(int entry) {
        int length = valueLength(entry);
        int start = offset(entry) + HEADER + keyLength(entry);
        return length < 0 ? null : Arrays.copyOfRange(page(entry), start, start + length);
    }

    void putKey(int entry, ByteBuffer into) {
        into.put(page(entry), offset(entry) + HEADER, keyLength(entry));
    }

    void putValue(int entry, ByteBuffer into) {
        into.put(page(entry), offset(entry) + HEADER + keyLength(entry), valueLength(entry));
    }

    /** Four bytes of the key from this index, padded with zeros. */
    int keyDigit(int entry, int index) {
        byte[] page = page(entry);
        int length = keyLength(entry);
        int digit = 0;
        for (int i = index; i < index + Integer.BYTES; i++) {
            digit = digit << 8 | (i < length ? page[offset(entry) + HEADER + i] & 0xff : 0);
        }
        return digit;
    }

    int keyLength(int entry) {
        return intAt(page(entry), offset(entry) + KEY_LENGTH);
    }

    /** Negative for a tombstone. */
    int valueLength(int entry) {
        return intAt(page(entry), offset(entry) + VALUE_LENGTH);
    }

    int capacity(int entry) {
        return intAt(page(entry), offset(entry) + CAPACITY);
    }

    int size(int entry) {
        return HEADER + keyLength(entry) + capacity(entry);
    }

    long timestamp(int entry) {
        return (long) LONG.get(page(entry), offset(entry) + TIMESTAMP);
    }

    /** A word that belongs to the arena's owner. */
    int state(int entry) {
        return intAt(page(entry), offset(entry) + STATE);
    }

    void setState(int entry, int state) {
        INT.set(page(entry), offset(entry) + STATE, state);
    }

    /** Visits every entry, oldest first. */
    void forEach(IntConsumer visit) {
        for (int page = 1; page <= last; page++) {
            for (int at = 0; at < ends[page]; at += size(address(page, at))) {
                visit.accept(address(page, at));
            }
        }
    }

    private int allocate(int keyLength, int room) {
        int size = sizeFor(keyLength, room);
        if (size > pages[last].length - ends[last]) {
            addPage(size);
        }
        byte[] page = pages[last];
        int at = ends[last];
        ends[last] = at + size;
        INT.set(page, at + KEY_LENGTH, keyLength);
        INT.set(page, at + VALUE_LENGTH, -1);
        INT.set(page, at + CAPACITY, size - HEADER - keyLength);
        return address(last, at);
    }

    private void addPage(int atLeast) {
        if (last + 1 == 1 << (Integer.SIZE - OFFSET_BITS)) {
            throw new ProcessorStateException(
                    "One partition of a store has outgrown what memory can address. Use a persistent store, or more partitions.");
        }
        if (++last == pages.length) {
            pages = Arrays.copyOf(pages, 2 * last);
            ends = Arrays.copyOf(ends, 2 * last);
        }
        pages[last] = new byte[Math.max(atLeast, (int) Math.min(FULL_PAGE, Math.max(FIRST_PAGE, bytes / 2 & ~7L)))];
        long length = pages[last].length;
        bytes += length < REGION / 2 - HEADER ? length : (length + HEADER + REGION - 1) / REGION * REGION;
    }

    private byte[] page(int entry) {
        return pages[entry >>> OFFSET_BITS];
    }

    private static int sizeFor(int keyLength, int room) {
        return Math.toIntExact((HEADER + 7L + keyLength + room) & ~7L);
    }

    private static int offset(int entry) {
        return (entry & ((1 << OFFSET_BITS) - 1)) << 3;
    }

    private static int address(int page, int offset) {
        return page << OFFSET_BITS | offset >>> 3;
    }

    private static int intAt(byte[] page, int at) {
        return (int) INT.get(page, at);
    }
}
