package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.core.Durations;
import dev.millrace.streams.internal.core.SessionWindow;
import dev.millrace.streams.internal.core.TimeWindow;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Tier;
import dev.millrace.streams.kstream.Window;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The key layout and clock of a store whose entries expire. A key is the user's key, a time and a tiebreak, as in the
 * changelog: a window's start and a sequence number, or the end and the start of a session or a past version.
 *
 * <p>The task's thread moves the clock, and any thread may read it.
 */
final class Timeline {
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final long NO_SIZE = -1;

    /** The bytes that follow the user's key. */
    final int suffix;

    private final long retentionMs;
    private final long windowSize;
    private final boolean duplicates;
    private final Tier tier;
    private long segmentMs;

    /** The highest time that was written. */
    private volatile long time = -1;

    private volatile long committedTime = -1;

    /** The highest that was given to a duplicate. */
    private int sequence;

    private Timeline(long retentionMs, long windowSize, boolean duplicates, Tier tier) {
        this.suffix = Long.BYTES + (windowSize == NO_SIZE ? Long.BYTES : Integer.BYTES);
        this.retentionMs = retentionMs;
        this.windowSize = windowSize;
        this.duplicates = duplicates;
        this.segmentMs = Storage.segmentMs(retentionMs);
        this.tier = tier;
    }

    /**
     * Null for a key-value store.
     *
     * @param expires false where a user's store beneath decides that
     */
    static @Nullable Timeline of(Storage storage, boolean expires, Tier tier) {
        long forever = expires ? 0 : Long.MAX_VALUE;
        if (storage instanceof Storage.OfWindows windows) {
            return new Timeline(
                    Math.max(forever, windows.retentionPeriod()),
                    windows.windowSize(),
                    windows.retainDuplicates(),
                    tier);
        } else if (storage instanceof Storage.OfSessions sessions) {
            return new Timeline(Math.max(forever, sessions.retentionPeriod()), NO_SIZE, false, tier);
        } else if (storage instanceof Storage.OfVersions versions) {
            return new Timeline(Math.max(forever, versions.historyRetentionMs()), NO_SIZE, false, tier);
        }
        return null;
    }

    /** Whether keys have an end and a start, rather than a start and a sequence number. */
    boolean hasEnds() {
        return windowSize == NO_SIZE;
    }

    boolean retainsDuplicates() {
        return duplicates;
    }

    byte[] keyOf(byte[] userKey, long at, long tiebreak) {
        byte[] key = Arrays.copyOf(userKey, userKey.length + suffix);
        LONG.set(key, userKey.length, at);
        if (hasEnds()) {
            LONG.set(key, userKey.length + Long.BYTES, tiebreak);
        } else {
            INT.set(key, userKey.length + Long.BYTES, (int) tiebreak);
        }
        return key;
    }

    Cell cellOf(byte[] userKey, long at, long tiebreak) {
        return new Cell(segmentOf(at), keyOf(userKey, at, tiebreak));
    }

    Cell cellOf(byte[] key) {
        return new Cell(segmentOf(timeOf(key)), key);
    }

    byte[] userKeyOf(byte[] key) {
        return Arrays.copyOf(key, key.length - suffix);
    }

    long timeOf(byte[] key) {
        return (long) LONG.get(key, key.length - suffix);
    }

    long tiebreakOf(byte[] key) {
        return hasEnds()
                ? (long) LONG.get(key, key.length - Long.BYTES)
                : (int) INT.get(key, key.length - Integer.BYTES);
    }

    long startOf(byte[] key) {
        return hasEnds() ? tiebreakOf(key) : timeOf(key);
    }

    long endOf(byte[] key) {
        return hasEnds() ? timeOf(key) : Durations.sum(timeOf(key), windowSize);
    }

    Window windowOf(byte[] key) {
        return hasEnds() ? new SessionWindow(startOf(key), endOf(key)) : new TimeWindow(startOf(key), endOf(key));
    }

    /** Orders keys by time, then by the user's key, then by the tiebreak. */
    int compareByTime(byte[] a, byte[] b) {
        int order = Long.compare(timeOf(a), timeOf(b));
        order = order != 0 ? order : Arrays.compareUnsigned(a, 0, a.length - suffix, b, 0, b.length - suffix);
        return order != 0 ? order : Long.compare(tiebreakOf(a), tiebreakOf(b));
    }

    /** The key in a form whose bytes sort by time, then by the tiebreak, then by the user's key. */
    byte[] timeFirst(byte[] key) {
        byte[] turned = new byte[2 * Long.BYTES + key.length - suffix];
        LONG.set(turned, 0, timeOf(key));
        LONG.set(turned, Long.BYTES, tiebreakOf(key));
        System.arraycopy(key, 0, turned, 2 * Long.BYTES, key.length - suffix);
        return turned;
    }

    static long timeOfTurned(byte[] turned) {
        return (long) LONG.get(turned, 0);
    }

    /** The reverse of {@link #timeFirst}. */
    Cell cellOfTurned(byte[] turned) {
        return cellOf(Arrays.copyOfRange(turned, 2 * Long.BYTES, turned.length), timeOfTurned(turned), (long)
                LONG.get(turned, Long.BYTES));
    }

    long time() {
        return time;
    }

    long committedTime() {
        return committedTime;
    }

    void committed() {
        committedTime = time;
    }

    int sequence() {
        return sequence;
    }

    int nextSequence() {
        sequence = duplicates ? (sequence + 1) & Integer.MAX_VALUE : 0;
        return sequence;
    }

    long segmentMs() {
        return segmentMs;
    }

    long segmentOf(long at) {
        return at / segmentMs;
    }

    /** The oldest time that reads show when the clock stands at {@code now}. */
    long oldestShown(long now) {
        return now < 0 ? 0 : Math.max(0, now - retentionMs + 1);
    }

    /**
     * The oldest time that is kept. It lies before what is shown: by one, since a session that ends then can still grow,
     * or by two, since a window that starts then can hold the record after which an open sliding window begins.
     */
    long oldestKept() {
        return time < 0 ? 0 : Math.max(0, time - retentionMs - (hasEnds() || duplicates ? 0 : 1));
    }

    /** Moves the clock up to an entry that is about to be written, and says whether reads would show that entry. */
    boolean admit(long at) {
        if (at > time) {
            time = at;
            tier.expireBelow(segmentOf(oldestKept()));
        }
        return at >= oldestShown(time);
    }

    /** Takes note of a changelog's key, and says whether its entry is kept. */
    boolean readmit(byte[] key) {
        sequence = duplicates ? Math.max(sequence, (int) tiebreakOf(key)) : 0;
        admit(timeOf(key));
        return timeOf(key) >= oldestKept();
    }

    /** Goes on from a checkpoint. Its segments keep their length, also if the retention has changed since. */
    void resume(Checkpoint saved) {
        segmentMs = saved.segmentMs();
        sequence = saved.sequence();
        admit(saved.storeTime());
    }
}
