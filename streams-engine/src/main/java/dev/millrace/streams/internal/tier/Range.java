package dev.millrace.streams.internal.tier;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keys from {@code low} up to, and not including, {@code high}, in each of the segments from first to last.
 *
 * @param high null for no bound
 * @param group if not null, the only keys that count are those that start with it and are as long as {@code low}. They
 *     are found by hashing, without ordering the segment. All keys of the tier must end in a suffix of that length.
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Range(long firstSegment, long lastSegment, byte[] low, byte @Nullable [] high, byte @Nullable [] group) {
    /** The key that directly follows this one. */
    public static byte[] after(byte[] key) {
        return Arrays.copyOf(key, key.length + 1);
    }

    /** The first key beyond all that start with the prefix, or null if there is none. */
    public static byte @Nullable [] afterPrefix(byte[] prefix) {
        for (int i = prefix.length - 1; i >= 0; i--) {
            if (prefix[i] != (byte) 0xff) {
                byte[] bound = Arrays.copyOf(prefix, i + 1);
                bound[i]++;
                return bound;
            }
        }
        return null;
    }

    static boolean isBetween(byte[] key, byte[] low, byte @Nullable [] high) {
        return Arrays.compareUnsigned(key, low) >= 0 && (high == null || Arrays.compareUnsigned(key, high) < 0);
    }

    /** Whether a key between the bounds counts. */
    boolean admits(byte[] key) {
        return group == null || key.length == low.length;
    }

    boolean isEmpty() {
        return firstSegment > lastSegment || (high != null && Arrays.compareUnsigned(low, high) >= 0);
    }
}
