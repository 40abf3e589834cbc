package dev.millrace.streams.internal.format;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** MurmurHash3 in its 128-bit form for x64, with the seed that foreign-key joins use. */
public final class Murmur3 {
    static final int BYTES = 16;

    private static final long SEED = 104729;
    private static final long C1 = 0x87c37b91114253d5L;
    private static final long C2 = 0x4cf5ad432745937fL;
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private Murmur3() {}

    public static byte[] of(byte[] data) {
        long h1 = SEED;
        long h2 = SEED;
        int at = 0;
        for (; at + BYTES <= data.length; at += BYTES) {
            h1 = (Long.rotateLeft(h1 ^ first((long) WORD.get(data, at)), 27) + h2) * 5 + 0x52dce729;
            h2 = (Long.rotateLeft(h2 ^ second((long) WORD.get(data, at + Long.BYTES)), 31) + h1) * 5 + 0x38495ab5;
        }
        h1 ^= first(tail(data, at)) ^ data.length;
        h2 ^= second(tail(data, at + Long.BYTES)) ^ data.length;
        h1 += h2;
        h2 = finish(h2 + h1);
        h1 = finish(h1) + h2;
        return ByteBuffer.allocate(BYTES).putLong(h1).putLong(h2 + h1).array();
    }

    private static long tail(byte[] data, int from) {
        long word = 0;
        for (int i = Math.min(data.length, from + Long.BYTES) - 1; i >= from; i--) {
            word = word << 8 | (data[i] & 0xff);
        }
        return word;
    }

    private static long first(long word) {
        return Long.rotateLeft(word * C1, 31) * C2;
    }

    private static long second(long word) {
        return Long.rotateLeft(word * C2, 33) * C1;
    }

    private static long finish(long hash) {
        long mixed = (hash ^ hash >>> 33) * 0xff51afd7ed558ccdL;
        mixed = (mixed ^ mixed >>> 33) * 0xc4ceb9fe1a85ec53L;
        return mixed ^ mixed >>> 33;
    }
}
