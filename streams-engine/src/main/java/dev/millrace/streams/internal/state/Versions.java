package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Copies;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Cursor;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.internal.tier.Tier;
import dev.millrace.streams.internal.tier.Usage;
import dev.millrace.streams.state.VersionedBytesStore;
import dev.millrace.streams.state.VersionedKeyValueStore;
import dev.millrace.streams.state.VersionedRecord;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * A versioned store's layout. A key's newest value is an entry of a key-value store, which never expires. Each past value
 * is an entry like a session, from its timestamp to the next version's, and a deletion is one that starts and ends at its
 * timestamp. So the history expires by whole segments, and in-order writes never search it.
 *
 * <p>One write changes several entries, so it and each read hold the tier's lock throughout.
 */
final class Versions {
    static final long NEWEST = VersionedKeyValueStore.PUT_RETURN_CODE_VALID_TO_UNDEFINED;
    static final long TOO_OLD = VersionedKeyValueStore.PUT_RETURN_CODE_NOT_PUT;

    private static final byte[] DELETION = {};

    private final Contents contents;
    private final Tier tier;
    private final Timeline timeline;
    private final Usage usage;

    /** The writes that are still to be logged, in order. */
    private final List<Stored> writes = new ArrayList<>();

    private long writtenBytes;

    private interface Writer {
        void write(Cell cell, byte @Nullable [] value, long timestamp);
    }

    Versions(Contents contents, Timeline timeline, Usage usage) {
        this.contents = contents;
        this.tier = contents.tier;
        this.timeline = timeline;
        this.usage = usage;
    }

    /** Adds a version, and returns the next one's timestamp, {@link #NEWEST} or {@link #TOO_OLD}. */
    long put(byte[] key, byte @Nullable [] value, long timestamp) {
        Supplied supplied = contents.supplied;
        InFlight record = contents.host.inFlight();
        long next = supplied != null
                ? supplied.versions().put(Bytes.wrap(key.clone()), Copies.of(value), timestamp)
                : insert(
                        key,
                        value,
                        timestamp,
                        (cell, bytes, time) -> tier.write(cell, bytes, time, record, InFlight.NO_HEADERS));
        if (next == TOO_OLD) {
            contents.host.dropped(DropReason.LATE);
        } else {
            writes.add(new Stored(key.clone(), Copies.of(value), timestamp));
            account(64L + key.length + (value == null ? 0 : value.length));
            contents.written();
        }
        return next;
    }

    void restore(byte[] key, byte @Nullable [] value, long timestamp) {
        insert(key, value, timestamp, tier::restore);
    }

    /**
     * The version that was valid at the time. Before the history, only the newest one can be found. As in Kafka Streams,
     * it does not say until when it was valid.
     */
    @Nullable
    VersionedRecord<byte[]> asOf(Entries entries, byte[] key, long time) {
        contents.reads++;
        if (entries instanceof Supplied supplied) {
            VersionedBytesStore store = supplied.versions();
            Stored found = supplied.toOurs(
                    key, time == Long.MAX_VALUE ? store.get(Bytes.wrap(key)) : store.get(Bytes.wrap(key), time));
            return found == null ? null : new VersionedRecord<>(requireNonNull(found.value()), found.timestamp());
        }
        List<VersionedRecord<byte[]>> valid = between(entries, key, time, time, 1);
        return valid.isEmpty()
                ? null
                : new VersionedRecord<>(valid.get(0).value(), valid.get(0).timestamp());
    }

    /** Up to so many of the versions that were valid at some time between the two, oldest first. */
    List<VersionedRecord<byte[]>> between(Entries entries, byte[] key, long from, long to, int limit) {
        synchronized (tier) {
            List<VersionedRecord<byte[]>> found = new ArrayList<>(1);
            Cell newest = new Cell(Contents.ONLY_SEGMENT, key);
            entries.read(newest);
            byte[] value = newest.valueBytes();
            long oldest = entries.oldestShown() - 1;
            if ((value == null || newest.storedAt() > from) && from < timeline.time() && to >= oldest) {
                addPast(
                        entries.ofKey(key, Span.between(Math.max(from, oldest) + 1, Long.MAX_VALUE), false),
                        to,
                        limit,
                        found);
            }
            if (value != null && newest.storedAt() <= to) {
                found.add(new VersionedRecord<>(value, newest.storedAt()));
            }
            return found;
        }
    }

    boolean hasUnloggedWrites() {
        return !writes.isEmpty();
    }

    List<Stored> writes() {
        return writes;
    }

    void forgetWrites() {
        writes.clear();
        account(-writtenBytes);
    }

    private void addPast(Cursor history, long to, int limit, List<VersionedRecord<byte[]>> found) {
        try (history) {
            while (found.size() < limit && history.hasNext()) {
                Stored past = history.next();
                long start = timeline.startOf(past.key());
                if (start > to) {
                    return;
                } else if (start < timeline.endOf(past.key())) {
                    found.add(new VersionedRecord<>(requireNonNull(past.value()), start, timeline.endOf(past.key())));
                }
            }
        }
    }

    private long insert(byte[] key, byte @Nullable [] value, long time, Writer writer) {
        if (time < timeline.oldestKept()) {
            return TOO_OLD;
        }
        synchronized (tier) {
            boolean inOrder = time > timeline.time();
            timeline.admit(time);
            Cell newest = new Cell(Contents.ONLY_SEGMENT, key);
            tier.read(newest);
            byte[] current = newest.valueBytes();
            long next = NEWEST;
            if (current != null && newest.storedAt() < time) {
                writer.write(timeline.cellOf(key, time, newest.storedAt()), current, newest.storedAt());
            } else if (!inOrder && (current == null || newest.storedAt() > time)) {
                next = makeRoom(key, time, writer);
                next = next == NEWEST && current != null ? newest.storedAt() : next;
            }
            if (value == null || next != NEWEST) {
                writer.write(
                        timeline.cellOf(key, value == null ? time : next, time),
                        value == null ? DELETION : value,
                        time);
            }
            if (next == NEWEST && (value != null || current != null)) {
                writer.write(newest, value, time);
            }
            return next;
        }
    }

    /** Ends the past version that is valid at the time, and returns the timestamp of the one after it, if any. */
    private long makeRoom(byte[] key, long time, Writer writer) {
        Stored valid = null;
        long next = NEWEST;
        try (Cursor history = contents.entries.ofKey(key, Span.between(time, Long.MAX_VALUE), false)) {
            while (next == NEWEST && history.hasNext()) {
                Stored past = history.next();
                long start = timeline.startOf(past.key());
                if (start > time) {
                    next = start;
                } else if (start == time || timeline.endOf(past.key()) > time) {
                    valid = past;
                }
            }
        }
        if (valid != null) {
            long start = timeline.startOf(valid.key());
            writer.write(timeline.cellOf(valid.key()), null, time);
            if (start < time) {
                writer.write(timeline.cellOf(key, time, start), valid.value(), start);
            }
        }
        return next;
    }

    private void account(long bytes) {
        writtenBytes += bytes;
        usage.add(bytes);
    }
}
