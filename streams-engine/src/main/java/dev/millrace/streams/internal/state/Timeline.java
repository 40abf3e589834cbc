package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.tier.Tier;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A window store's key layout and clock. A key is the user's key, the window's start and a sequence number, as in the
 * changelog. The task's thread moves the clock, and any thread may read it.
 */
final class Timeline {
    static final int SUFFIX = Long.BYTES + Integer.BYTES;

    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);

    final Storage.OfWindows storage;
    private final long segmentMs;
    private final Tier tier;

    /** The highest window start that was written. */
    private volatile long time = -1;

    /** The highest that was given to a duplicate. */
    private int sequence;

    Timeline(Storage.OfWindows storage, Tier tier) {
        this.storage = storage;
        this.segmentMs = storage.segmentIntervalMs();
        this.tier = tier;
    }

    static byte[] keyOf(byte[] userKey, long start, int sequence) {
        byte[] key = Arrays.copyOf(userKey, userKey.length + SUFFIX);
        LONG.set(key, userKey.length, start);
        INT.set(key, userKey.length + Long.BYTES, sequence);
        return key;
    }

    static byte[] userKeyOf(byte[] key) {
        return Arrays.copyOf(key, key.length - SUFFIX);
    }

    static long startOf(byte[] key) {
        return (long) LONG.get(key, key.length - SUFFIX);
    }

    static int sequenceOf(byte[] key) {
        return (int) INT.get(key, key.length - Integer.BYTES);
    }

    long time() {
        return time;
    }

    int sequence() {
        return sequence;
    }

    int nextSequence() {
        sequence = storage.retainDuplicates() ? (sequence + 1) & Integer.MAX_VALUE : 0;
        return sequence;
    }

    long segmentOf(long start) {
        return start / segmentMs;
    }

    /** The start of the oldest window that has not expired. */
    long oldestStart() {
        return time < 0 ? 0 : Math.max(0, time - storage.retentionPeriod() + 1);
    }

    /** Moves the clock up to a window that is about to be written, and says whether that window is still kept. */
    boolean admit(long start) {
        if (start > time) {
            time = start;
            tier.expireBelow(segmentOf(oldestStart()));
        }
        return start >= oldestStart();
    }

    /** As {@link #admit}, for what a checkpoint or a changelog held. */
    boolean readmit(long start, int usedSequence) {
        sequence = Math.max(sequence, usedSequence);
        return admit(start);
    }
}
