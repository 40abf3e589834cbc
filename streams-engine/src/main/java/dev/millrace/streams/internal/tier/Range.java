package dev.millrace.streams.internal.tier;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Keys from {@code low} up to, and not including, {@code high}, in each of the segments from first to last.
 *
 * @param high null for no bound
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Range(long firstSegment, long lastSegment, byte[] low, byte @Nullable [] high) {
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

    boolean contains(long segment, byte[] key) {
        return segment >= firstSegment
                && segment <= lastSegment
                && Arrays.compareUnsigned(key, low) >= 0
                && (high == null || Arrays.compareUnsigned(key, high) < 0);
    }
}
