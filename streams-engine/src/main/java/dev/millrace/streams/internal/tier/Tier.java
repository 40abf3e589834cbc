package dev.millrace.streams.internal.tier;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.internal.core.InFlight;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * One store's bytes in one task: segments in memory, over a {@link Shelf} unless the store is in memory alone.
 *
 * <p>The task's thread owns it and makes every change, each under the tier's lock. It reads without the lock. Other
 * threads may {@link #get}, {@link #scan} and {@link #approximateSize}, which take the lock for one look-up or one page.
 * No user code runs under it.
 */
public final class Tier {
    private final String name;
    private final @Nullable Shelf shelf;
    private final Usage usage;
    private final Journal journal;
    private final Thread owner = Thread.currentThread();
    private final NavigableMap<Long, Segment> segments = new TreeMap<>();
    private final List<Scan> snapshots = new ArrayList<>();
    private @Nullable Segment recent;
    private long floor = Long.MIN_VALUE;
    private boolean emits;
    private boolean keepsOldValues;
    private volatile boolean closed;

    public Tier(String name, @Nullable Shelf shelf, Usage budget) {
        this.name = name;
        this.shelf = shelf;
        // What cannot be evicted does not count against the budget.
        this.usage = shelf == null ? new Usage(null) : budget;
        this.journal = new Journal(budget);
    }

    /** Takes note of the segments that are on disk. Memory must be empty. */
    public synchronized void attach() {
        if (shelf != null) {
            shelf.segments().forEach(id -> segments.put(id, new Segment(id, false, usage)));
        }
    }

    /** From now on writes wait in the journal for {@link #nextUpdate}. */
    public void emitLater(boolean withOldValues) {
        emits = true;
        keepsOldValues = withOldValues;
    }

    public boolean isOpen() {
        return !closed;
    }

    /** The key's value; null if it has none. */
    public @Nullable Stored get(long segmentId, byte[] key) {
        if (Thread.currentThread() != owner) {
            return peek(segmentId, key);
        }
        requireOpen();
        Segment segment = recent != null && recent.id == segmentId ? recent : segments.get(segmentId);
        if (segment == null) {
            return null;
        }
        int hash = Segment.hash(key);
        int entry = segment.find(key, hash);
        if (entry != Arena.NONE) {
            segment.arena.setState(entry, segment.arena.state(entry) | Segment.HOT);
        } else if (segment.complete || usage.isOverLimit()) {
            return fromDisk(segment, key);
        } else {
            entry = load(segment, key, hash);
        }
        return present(segment, entry, key);
    }

    /** Writes, or deletes for a null value, on behalf of the record. The headers are copied if they are needed. */
    public synchronized void put(
            long segmentId, byte[] key, byte @Nullable [] value, long timestamp, InFlight record, Headers headers) {
        requireOpen();
        for (int i = 0; i < snapshots.size(); i++) {
            snapshots.get(i).beforeWrite(segmentId, key);
        }
        Segment segment = segment(segmentId);
        int hash = Segment.hash(key);
        int entry = segment.find(key, hash);
        if (entry == Arena.NONE && !segment.complete && emits && (keepsOldValues || value == null)) {
            entry = load(segment, key, hash);
        }
        boolean existed = entry == Arena.NONE ? !segment.complete : segment.arena.valueLength(entry) >= 0;
        int earlier = entry == Arena.NONE ? -1 : Journal.positionOf(segment.arena.state(entry));
        int flags = existed ? Journal.LOGGED_BEFORE | Journal.EMITTED_BEFORE : 0;
        byte[] oldValue;
        if (earlier >= 0 && !journal.isEmitted(earlier)) {
            flags = journal.flags(earlier);
            Journal.Extra extra = journal.extra(earlier);
            oldValue = extra == null ? null : extra.oldValue();
        } else {
            oldValue = keepsOldValues && entry != Arena.NONE ? segment.arena.value(entry) : null;
            if (earlier >= 0) {
                flags = (flags & Journal.EMITTED_BEFORE) | (journal.flags(earlier) & Journal.LOGGED_BEFORE);
            }
        }
        if (earlier >= 0) {
            journal.strike(earlier);
        }
        entry = segment.write(entry, key, hash, value, timestamp);
        boolean keepsHeaders = emits && headers.iterator().hasNext();
        Journal.Extra extra = keepsHeaders || oldValue != null
                ? new Journal.Extra(keepsHeaders ? new RecordHeaders(headers) : InFlight.NO_HEADERS, oldValue)
                : null;
        journal.append(segment, entry, flags, record, extra);
    }

    /** Applies a changelog's record, which is committed and so needs neither emitting nor logging. */
    public synchronized void restore(long segmentId, byte[] key, byte @Nullable [] value, long timestamp) {
        Segment segment = segment(segmentId);
        int hash = Segment.hash(key);
        int entry = segment.write(segment.find(key, hash), key, hash, value, timestamp);
        segment.arena.setState(entry, segment.arena.state(entry) | Segment.UNSAVED);
    }

    /**
     * Iterates over a range, segment by segment. The owner's scans do not see writes made while they are open, until the
     * next commit; other threads' may. A scan holds no native resource.
     */
    public Scan scan(Range range, boolean reverse) {
        return new Scan(this, range, reverse, Thread.currentThread() == owner);
    }

    public synchronized long approximateSize() {
        requireOpen();
        long inMemory = segments.values().stream().mapToLong(Segment::live).sum();
        boolean complete = segments.values().stream().allMatch(segment -> segment.complete);
        return shelf == null || complete ? inMemory : Math.max(inMemory, shelf.approximateSize());
    }

    public boolean hasUncommittedWrites() {
        return journal.size() > 0;
    }

    /** The next key to emit, or null. A tombstone for a key that was absent anyway is passed over. */
    public @Nullable Update nextUpdate() {
        for (int position = emits ? journal.nextToEmit() : -1; position >= 0; position = journal.nextToEmit()) {
            Stored now = journaled(position);
            if (now.value() != null || (journal.flags(position) & Journal.EMITTED_BEFORE) != 0) {
                Journal.Extra extra = journal.extra(position);
                return new Update(
                        now,
                        extra == null ? null : extra.oldValue(),
                        extra == null ? InFlight.NO_HEADERS : extra.headers(),
                        journal.source(position),
                        journal.offset(position));
            }
        }
        return null;
    }

    /** Gives each changed key once, puts before tombstones, so that a log cut short never lacks both of a moved row. */
    public void forEachUncommitted(java.util.function.Consumer<Stored> log) {
        List<Stored> tombstones = new ArrayList<>(0);
        for (int position = 0; position < journal.size(); position++) {
            if (journal.entry(position) != Arena.NONE) {
                Stored change = journaled(position);
                if (change.value() != null) {
                    log.accept(change);
                } else if ((journal.flags(position) & Journal.LOGGED_BEFORE) != 0) {
                    tombstones.add(change);
                }
            }
        }
        tombstones.forEach(log);
    }

    /** Segments below this id are dropped at the next {@link #settle}, once their last writes are emitted. */
    public void expireBelow(long segmentId) {
        floor = segmentId;
    }

    /** Empties the journal, whose writes are emitted and logged. */
    public void forgetWrites() {
        journal.clear();
    }

    /** Ends a commit: forgets the writes, stops keeping snapshots and drops expired segments. */
    public synchronized void settle() {
        forgetWrites();
        snapshots.clear();
        while (!segments.isEmpty() && segments.firstKey() < floor) {
            segments.pollFirstEntry().getValue().release();
            recent = null;
        }
    }

    /** Copies what the disk lacks, and counts it as saved. */
    public Frozen freeze() {
        Frozen frozen = new Frozen(floor);
        for (Segment segment : segments.values()) {
            segment.arena.forEach(entry -> save(segment, entry, frozen));
        }
        return frozen;
    }

    /** As {@link #freeze}, for the entries in the journal alone. */
    public Frozen freezeUncommitted() {
        Frozen frozen = new Frozen(floor);
        for (int position = 0; position < journal.size(); position++) {
            if (journal.entry(position) != Arena.NONE) {
                save(journal.segment(position), journal.entry(position), frozen);
            }
        }
        return frozen;
    }

    /** Reclaims the room of deleted and outgrown entries. The journal must be empty, and no checkpoint under way. */
    public void tidy() {
        for (Segment segment : segments.values()) {
            if (segment.isWasteful()) {
                replace(segment, segment.rebuilt(false));
            }
        }
    }

    /** Drops all but some hot entries. The journal must be empty, and the disk must have everything. */
    public void evict() {
        journal.release();
        if (shelf != null) {
            segments.values().forEach(segment -> replace(segment, segment.rebuilt(true)));
        }
    }

    public synchronized void close() {
        closed = true;
        segments.values().forEach(Segment::release);
        segments.clear();
        recent = null;
        journal.release();
    }

    /** As {@link #get}, but it changes nothing. */
    synchronized @Nullable Stored peek(long segmentId, byte[] key) {
        requireOpen();
        Segment segment = segments.get(segmentId);
        if (segment == null) {
            return null;
        }
        int entry = segment.find(key, Segment.hash(key));
        return entry == Arena.NONE ? fromDisk(segment, key) : present(segment, entry, key);
    }

    /** The first segment at or beyond the id in the given direction, or null. */
    synchronized @Nullable Long segmentFrom(long id, boolean reverse) {
        requireOpen();
        return reverse ? segments.floorKey(id) : segments.ceilingKey(id);
    }

    /** Up to so many entries from memory, tombstones included, and as many from disk. Both are as of one moment. */
    synchronized List<List<Stored>> page(
            long segmentId, byte[] low, byte @Nullable [] high, boolean reverse, int limit) {
        requireOpen();
        Segment segment = segments.get(segmentId);
        if (segment == null) {
            return List.of();
        }
        NavigableSet<byte[]> keys = high == null
                ? segment.order().tailSet(low, true)
                : segment.order().subSet(low, true, high, false);
        List<Stored> inMemory = new ArrayList<>();
        for (Iterator<byte[]> rest = reverse ? keys.descendingIterator() : keys.iterator();
                rest.hasNext() && inMemory.size() < limit; ) {
            byte[] key = rest.next();
            int entry = segment.find(key, Segment.hash(key));
            inMemory.add(new Stored(key.clone(), segment.arena.value(entry), segment.arena.timestamp(entry)));
        }
        return shelf == null || segment.complete
                ? List.of(inMemory)
                : List.of(shelf.page(segmentId, low, high, reverse, limit), inMemory);
    }

    void watch(Scan scan) {
        snapshots.add(scan);
    }

    void unwatch(Scan scan) {
        snapshots.remove(scan);
    }

    private Segment segment(long id) {
        if (recent == null || recent.id != id) {
            recent = segments.computeIfAbsent(id, key -> new Segment(id, true, usage));
        }
        return recent;
    }

    /** Brings the disk's answer into memory, also if it is that the key is absent. */
    private synchronized int load(Segment segment, byte[] key, int hash) {
        Stored found = fromDisk(segment, key);
        int entry = segment.write(
                Arena.NONE, key, hash, found == null ? null : found.value(), found == null ? 0 : found.timestamp());
        if (found == null) {
            segment.arena.setState(entry, 0);
        }
        return entry;
    }

    private @Nullable Stored fromDisk(Segment segment, byte[] key) {
        return shelf == null || segment.complete ? null : shelf.get(segment.id, key);
    }

    private Stored journaled(int position) {
        Arena arena = journal.segment(position).arena;
        int entry = journal.entry(position);
        return new Stored(arena.key(entry), arena.value(entry), arena.timestamp(entry));
    }

    private synchronized void replace(Segment old, Segment successor) {
        segments.replace(old.id, successor);
        recent = null;
        old.release();
    }

    private void requireOpen() {
        if (closed) {
            throw new InvalidStateStoreException(
                    "The store \"%s\" has closed, since its task stopped or moved. Ask for it again.".formatted(name));
        }
    }

    private static @Nullable Stored present(Segment segment, int entry, byte[] key) {
        byte[] value = segment.arena.value(entry);
        return value == null ? null : new Stored(key, value, segment.arena.timestamp(entry));
    }

    private static void save(Segment segment, int entry, Frozen frozen) {
        int state = segment.arena.state(entry);
        if ((state & Segment.UNSAVED) != 0) {
            boolean needed = segment.arena.valueLength(entry) >= 0 || (state & Segment.ON_DISK) != 0;
            if (needed) {
                frozen.add(segment, entry);
            }
            segment.arena.setState(entry, (state & ~Segment.UNSAVED) | (needed ? Segment.ON_DISK : 0));
        }
    }
}
