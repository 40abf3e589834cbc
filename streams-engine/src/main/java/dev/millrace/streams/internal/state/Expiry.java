package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.core.Releaser;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Deadlines;
import dev.millrace.streams.internal.tier.Tier;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A key-value store's time to live. A key's age counts from the timestamp that it is stored with, which the disk and the
 * changelog have anyway, so the store's bytes are those of any other.
 *
 * <p>Each key is listed under its timestamp or an earlier one. A write that renews a key leaves the list alone; the key
 * is moved on when its old time comes. The list is not durable, and is filled from the store when the task starts.
 *
 * <p>The task's thread owns it. Any thread may ask what it {@link #hides}.
 */
final class Expiry {
    /** How many listed keys one step may look at without finding any that has expired. */
    private static final int LOOKS = 64;

    private static final int GRID_POINTS = 4;
    private static final int REMEMBERED_MOVES = 16;

    long deletingTo = -1;
    long deletedTo = -1;

    private final Contents contents;
    private final Tier tier;
    private final long timeToLiveMs;
    private volatile long now = -1;

    /** Null until the first step, so a standby has none. */
    private @Nullable Deadlines listed;

    /** The key from which the disk has yet to be listed, or null. */
    private byte @Nullable [] unlisted;

    /** The last keys that were moved on from {@link #movedFrom}, with no key listed since. */
    private final Set<Cell> moved = new HashSet<>();

    private long movedFrom;
    private long highestTimestamp;
    private @Nullable Step<Object, Change<Object>> downstream;
    private boolean withOldValues;
    private Releaser releaser = (what, handOn) -> handOn.run();

    Expiry(Contents contents, long timeToLiveMs) {
        this.contents = contents;
        this.tier = contents.tier;
        this.timeToLiveMs = timeToLiveMs;
    }

    void emitTo(Step<Object, Change<Object>> step, boolean oldValues) {
        downstream = step;
        withOldValues = oldValues;
    }

    String storeName() {
        return contents.spec.name();
    }

    void releaseThrough(Releaser given) {
        releaser = given;
    }

    /** Whether a key with this timestamp has expired, though it may not be deleted yet. */
    boolean hides(long timestamp) {
        return Math.max(0, timestamp) <= now - timeToLiveMs;
    }

    /** The time of a write that is given none: the stream time, once there is one. */
    long timeOr(long recordTime) {
        return now < 0 ? recordTime : now;
    }

    /** Sets the stream time, and says for how long the next {@link #step} has been due; negative if it is not. */
    long overdueAt(long streamTime) {
        if (streamTime != now) {
            now = streamTime;
        }
        if (listed == null || unlisted != null) {
            return Long.MAX_VALUE;
        }
        long horizon = streamTime - timeToLiveMs;
        if (listed.firstTime() <= horizon) {
            return horizon - listed.firstTime();
        }
        deletedTo = Math.max(deletedTo, streamTime);
        return -1;
    }

    /** Comes before each write of a value. */
    void writing(Cell cell, long timestamp) {
        if (listed != null) {
            highestTimestamp = Math.max(highestTimestamp, timestamp);
            LiveValues.Slot slot = slotOf(cell);
            if (timestamp < (slot != null ? slot.timestamp : tier.timestampOr(cell, Long.MAX_VALUE))) {
                moved.clear();
                list(cell.keyBytes().clone(), timestamp);
            }
        }
    }

    /** Follows a commit. Without it the tier's filter of the keys on disk would grow with every key there ever was. */
    void settle() {
        if (listed != null && unlisted == null) {
            tier.timestampsLieBetween(listed.firstTime(), highestTimestamp);
        }
    }

    /** Does a bounded part of what is due: lists a page of keys, or deletes at most one. */
    void step() {
        deletingTo = Math.max(deletingTo, now);
        if (listed == null) {
            listed = new Deadlines(tier.agenda());
            contents.flushLiveValues();
            unlisted = tier.timesInMemory(Contents.ONLY_SEGMENT, this::list) ? null : new byte[0];
        } else if (unlisted != null) {
            unlisted = tier.timesOnDisk(Contents.ONLY_SEGMENT, unlisted, this::list);
        } else {
            int looks = 0;
            while (looks++ < LOOKS && hides(listed.firstTime()) && !expiresFirstOf(listed)) {
                // That key was renewed, or deleted.
            }
        }
    }

    private boolean expiresFirstOf(Deadlines keys) {
        long listedAt = keys.firstTime();
        Cell cell = new Cell(Contents.ONLY_SEGMENT, keys.take());
        LiveValues.Slot slot = slotOf(cell);
        if (slot != null && slot.timestamp > listedAt) {
            moveOn(cell, listedAt, slot.timestamp);
            return false;
        }
        if (slot != null || tier.owesUpdate(cell)) {
            // Nothing expires before it is emitted. The steps below may write the store, so the key is looked at anew.
            keys.add(listedAt, cell.keyBytes());
            contents.emit();
            return true;
        }
        tier.read(cell);
        if (cell.valueBytes() == null) {
            return false;
        } else if (cell.storedAt() > listedAt) {
            moveOn(cell, listedAt, cell.storedAt());
            return false;
        }
        delete(cell, Math.max(0, cell.storedAt()) + timeToLiveMs);
        return true;
    }

    /**
     * A key that is deleted and written again, or written with an older timestamp, is listed once more. So that a busy
     * key does not keep all those places, it moves between a few times of its own, where they meet and become one.
     */
    private void moveOn(Cell cell, long from, long timestamp) {
        if (from != movedFrom || moved.size() >= REMEMBERED_MOVES) {
            moved.clear();
            movedFrom = from;
        }
        if (moved.add(cell)) {
            long phase = (Arrays.hashCode(cell.keyBytes()) * 0x9e3779b97f4a7c15L) >>> 2;
            long point = timestamp - Math.floorMod(timestamp - phase, timeToLiveMs / GRID_POINTS + 1);
            list(cell.keyBytes(), hides(point) ? timestamp : point);
        }
    }

    /** Also a cached table emits the deletion at once, so that a join below still finds its other side's row. */
    private void delete(Cell cell, long time) {
        byte[] held = cell.valueBytes();
        contents.host.inFlight().set(null, -1, time, InFlight.NO_HEADERS);
        contents.erase(cell, time, () -> {
            Step<Object, Change<Object>> next = downstream;
            if (next != null) {
                releaser.release(
                        new Released(contents.spec.name(), cell.keyBytes(), null, time, InFlight.NO_HEADERS),
                        () -> next.accept(
                                contents.coding.key(cell.keyBytes().clone(), held),
                                new Change<>(null, withOldValues ? contents.coding.value(held) : null),
                                time,
                                InFlight.NO_HEADERS));
            }
        });
    }

    private void list(byte[] key, long timestamp) {
        highestTimestamp = Math.max(highestTimestamp, timestamp);
        requireNonNull(listed).add(Math.max(0, timestamp), key);
    }

    private LiveValues.@Nullable Slot slotOf(Cell cell) {
        return contents.live == null ? null : contents.live.find(cell);
    }
}
