package dev.millrace.streams.internal.format;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a left or outer join that wait for a partner: a list of values for each time, side and key. */
public final class Unmatched {
    private static final int KEY_PREFIX = Long.BYTES + 1;
    private static final int LIST_PREFIX = 1 + Integer.BYTES;

    /** The list's entries each start with their length. */
    private static final byte SIZED = 1;

    private Unmatched() {}

    public static byte[] key(long timestamp, boolean left, byte[] userKey) {
        return ByteBuffer.allocate(KEY_PREFIX + userKey.length)
                .putLong(timestamp)
                .put((byte) (left ? 1 : 0))
                .put(userKey)
                .array();
    }

    public static long timestampOf(byte[] key) {
        return ByteBuffer.wrap(key).getLong();
    }

    public static boolean isLeft(byte[] key) {
        return key[Long.BYTES] == 1;
    }

    public static byte[] userKeyOf(byte[] key) {
        return Arrays.copyOfRange(key, KEY_PREFIX, key.length);
    }

    /** The list with one more value. */
    public static byte[] append(byte @Nullable [] list, boolean left, byte[] value) {
        ByteBuffer out =
                ByteBuffer.allocate((list == null ? LIST_PREFIX : list.length) + Integer.BYTES + 1 + value.length);
        if (list == null) {
            out.put(SIZED).putInt(0);
        } else {
            out.put(list);
        }
        return out.putInt(1, out.getInt(1) + 1)
                .putInt(1 + value.length)
                .put((byte) (left ? 1 : 0))
                .put(value)
                .array();
    }

    public static int count(byte[] list) {
        return ByteBuffer.wrap(list).getInt(1);
    }

    public static List<byte[]> values(byte[] list) {
        ByteBuffer in = ByteBuffer.wrap(list).position(LIST_PREFIX);
        List<byte[]> values = new ArrayList<>(1);
        while (in.hasRemaining()) {
            int length = in.getInt() - 1;
            values.add(Fields.take(in.position(in.position() + 1), length));
        }
        return values;
    }
}
