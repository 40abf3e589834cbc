package dev.millrace.streams.internal.tier;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.internal.core.InFlight;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * One store's bytes in one task: segments in memory, over a {@link Shelf} unless the store is in memory alone.
 *
 * <p>The task's thread owns it and makes every change, each under the tier's lock. It reads cells without the lock.
 * Other threads may read, scan and ask for the size, which takes the lock for one look-up or one page. No user code runs
 * under it.
 */
public final class Tier {
    private static final int RECENT = 16;
    private static final int TIMES_A_PAGE = 1_024;

    private final String name;
    private final @Nullable Shelf shelf;
    private final Usage budget;
    private final Usage usage;
    private final Journal journal;

    private final NavigableMap<Long, Segment> segments = new TreeMap<>();
    private final List<Scan> snapshots = new ArrayList<>();
    private final List<Agenda> agendas = new ArrayList<>(0);

    /** The thread that last ended a commit or a restore. Any other that reads this field finds that it is not the owner. */
    private @Nullable Thread owner;

    /** Null unless readers may ask for what is committed. */
    private @Nullable Shadow committed;

    /** The segments in use, by the low bits of their ids, which spares most look-ups in the map. */
    private final @Nullable Segment[] recent = new Segment[RECENT];

    /** Counts whatever may add or move an entry, after which a {@link Cell} has to look its key up again. */
    private long changes;

    private long floor = Long.MIN_VALUE;

    /** The disk follows only this floor, since the record in hand may still need what it has just made expire. */
    private long settledFloor = Long.MIN_VALUE;

    private boolean emits;
    private boolean keepsOldValues;
    private boolean keepsHeaders;
    private boolean shortLived;
    private int suffix;
    private volatile boolean closed;

    public Tier(String name, @Nullable Shelf shelf, Usage budget) {
        this.name = name;
        this.shelf = shelf;
        this.budget = budget;
        // What cannot be evicted does not count against the budget.
        this.usage = shelf == null ? new Usage(null) : budget;
        this.journal = new Journal(budget);
    }

    /** Takes note of the segments that are on disk. Memory must be empty. */
    public synchronized void attach() {
        if (shelf != null) {
            shelf.segments().forEach(id -> segments.put(id, new Segment(id, false, suffix, usage)));
        }
    }

    /** From now on writes wait for {@link Journal#nextUpdate}. */
    public void emitLater(boolean withOldValues) {
        emits = true;
        keepsOldValues |= withOldValues;
        keepsHeaders = true;
    }

    /** From now on {@link #readEmitted} works. */
    public void keepOldValues() {
        keepsOldValues = true;
    }

    /** From now on the journal keeps the headers of each write. */
    public void keepHeaders() {
        keepsHeaders = true;
    }

    /**
     * Most keys are deleted soon after they are written. So the disk is asked for each new one, which spares a tombstone
     * that every scan of its neighbours would have to pass.
     */
    public void expectShortLives() {
        shortLived = true;
    }

    /** Reads are mostly of groups, whose keys differ in so many last bytes. Call it before the tier has any. */
    public void expectGroups(int suffixLength) {
        suffix = suffixLength;
    }

    /** From now on what a write replaces is kept until the commit, for readers of committed data. */
    public synchronized void keepCommitted() {
        committed = new Shadow(budget);
    }

    /** An empty agenda that shares the tier's budget and life. It can leave memory if the tier can. */
    public Agenda agenda() {
        Agenda agenda = new Agenda(usage, shelf == null ? null : shelf.scratchDirectory());
        agendas.add(agenda);
        return agenda;
    }

    public boolean isOpen() {
        return !closed;
    }

    /** Puts the key's value into the cell. */
    public void read(Cell cell) {
        if (Thread.currentThread() != owner) {
            cell.found(peek(cell));
            return;
        }
        requireOpen();
        Segment segment = existing(cell.segmentId);
        int entry = segment == null ? Arena.NONE : segment.find(cell.key, cell.hash);
        if (segment != null && entry == Arena.NONE && segment.mayHaveOnDisk(cell.key)) {
            if (usage.isOverLimit()) {
                cell.found(fromDisk(segment, cell.key));
                return;
            }
            entry = load(segment, cell);
        } else if (segment != null && entry != Arena.NONE) {
            segment.arena.setState(entry, segment.arena.state(entry) | Segment.HOT);
        }
        cell.segment = segment;
        cell.entry = entry;
        cell.seenAt = changes;
        if (segment == null || entry == Arena.NONE) {
            cell.found(null, -1);
        } else {
            cell.found(segment.arena.value(entry), segment.arena.timestamp(entry));
        }
    }

    /** As {@link #read}, as of the last commit if {@link #keepCommitted} is on. */
    public synchronized void readCommitted(Cell cell) {
        requireOpen();
        Stored earlier = committed == null ? null : committed.get(cell);
        cell.found(earlier != null ? earlier : peek(cell));
    }

    /**
     * Writes, or deletes for a null value, on behalf of the record. The headers are copied if they are needed.
     *
     * @return false if the key is known to have had a value
     */
    public synchronized boolean write(
            Cell cell, byte @Nullable [] value, long timestamp, InFlight record, Headers headers) {
        requireOpen();
        for (int i = 0; i < snapshots.size(); i++) {
            snapshots.get(i).beforeWrite(cell);
        }
        if (committed != null) {
            committed.keep(cell, this);
        }
        Segment segment = cell.segment;
        int entry = cell.entry;
        if (segment == null || cell.seenAt != changes) {
            segment = segment(cell.segmentId);
            entry = segment.find(cell.key, cell.hash);
        }
        boolean unknown = entry == Arena.NONE && segment.mayHaveOnDisk(cell.key);
        if (unknown && (shortLived || (emits && (keepsOldValues || value == null)))) {
            entry = load(segment, cell);
            unknown = false;
        }
        boolean present = entry != Arena.NONE && segment.arena.valueLength(entry) >= 0;
        int earlier = entry == Arena.NONE ? -1 : Journal.positionOf(segment.arena.state(entry));
        int flags = present || unknown ? Journal.LOGGED_BEFORE | Journal.EMITTED_BEFORE : 0;
        byte[] oldValue;
        if (earlier >= 0 && !journal.isEmitted(earlier)) {
            flags = journal.flags(earlier);
            oldValue = journal.oldValue(earlier);
        } else {
            oldValue = keepsOldValues && present ? segment.arena.value(entry) : null;
            if (earlier >= 0) {
                flags = (flags & Journal.EMITTED_BEFORE) | (journal.flags(earlier) & Journal.LOGGED_BEFORE);
            }
        }
        if (earlier >= 0) {
            journal.strike(earlier);
        }
        changes++;
        entry = segment.write(entry, cell.key, cell.hash, value, timestamp);
        journal.append(
                segment,
                entry,
                flags,
                record,
                Journal.Extra.of(
                        keepsHeaders ? headers : InFlight.NO_HEADERS,
                        oldValue,
                        emits && record.keepsRaw ? record.raw : null));
        return !present;
    }

    /** Deletes a key whose updates are all emitted, for a caller that emits the deletion itself. */
    public void erase(Cell cell, long timestamp, InFlight record) {
        write(cell, null, timestamp, record, InFlight.NO_HEADERS);
        journal.muteLast();
    }

    /** The timestamp of the key's value, or the other if it has none. A write that follows needs no second look-up. */
    public long timestampOr(Cell cell, long other) {
        Segment segment = locate(cell);
        if (cell.entry == Arena.NONE && segment.mayHaveOnDisk(cell.key)) {
            cell.entry = load(segment, cell);
            cell.seenAt = changes;
        }
        return cell.entry == Arena.NONE || segment.arena.valueLength(cell.entry) < 0
                ? other
                : segment.arena.timestamp(cell.entry);
    }

    /** Whether the key's last write waits to be emitted. */
    public boolean owesUpdate(Cell cell) {
        return unemittedPosition(cell) >= 0 && locate(cell).arena.valueLength(cell.entry) >= 0;
    }

    /** Says whether a write of the key waits to be emitted, and if so puts the value that it replaces into the cell. */
    public boolean readEmitted(Cell cell) {
        int position = unemittedPosition(cell);
        if (position >= 0) {
            cell.found(journal.oldValue(position), locate(cell).arena.timestamp(cell.entry));
        }
        return position >= 0;
    }

    /** Gives each key that has a value in memory with its timestamp, and says whether those are all of the segment. */
    public boolean timesInMemory(long segmentId, ObjLongConsumer<byte[]> action) {
        Segment segment = existing(segmentId);
        if (segment != null) {
            segment.arena.forEach(entry -> {
                if (segment.arena.valueLength(entry) >= 0) {
                    action.accept(segment.arena.key(entry), segment.arena.timestamp(entry));
                }
            });
        }
        return segment == null || segment.complete;
    }

    /** The same for a page of the disk, whatever memory has. It gives the next page's first key, or null at the end. */
    public byte @Nullable [] timesOnDisk(long segmentId, byte[] from, ObjLongConsumer<byte[]> action) {
        Range rest = new Range(segmentId, segmentId, from, null, null);
        List<Stored> rows =
                shelf == null ? List.of() : shelf.page(new Page(rest, segmentId, from, null, false, TIMES_A_PAGE));
        rows.forEach(row -> action.accept(row.key(), row.timestamp()));
        return rows.isEmpty() ? null : Range.after(rows.get(rows.size() - 1).key());
    }

    /**
     * Says that no value has a timestamp outside these bounds, where zero stands for the negative ones too. Keys that
     * left memory with a lower one have been deleted or written since, so the disk need not be asked for them.
     */
    public synchronized void timestampsLieBetween(long lowest, long highest) {
        segments.values().forEach(segment -> segment.timestampsLieBetween(lowest, highest));
    }

    /** Applies a changelog's record, which is committed and so needs neither emitting nor logging. */
    public synchronized void restore(Cell cell, byte @Nullable [] value, long timestamp) {
        Segment segment = segment(cell.segmentId);
        changes++;
        int entry = segment.write(segment.find(cell.key, cell.hash), cell.key, cell.hash, value, timestamp);
        segment.arena.setState(entry, segment.arena.state(entry) | Segment.UNSAVED);
    }

    /** Whether memory has an entry for the key, which may be a tombstone. */
    public boolean knows(Cell cell) {
        Segment segment = existing(cell.segmentId);
        return segment != null && segment.find(cell.key, cell.hash) != Arena.NONE;
    }

    /**
     * Iterates over a range, segment by segment. The owner's scans do not see writes made while they are open, until the
     * next commit; other threads' may. A scan holds no native resource.
     */
    public Cursor scan(Range range, boolean reverse) {
        Scan scan = new Scan(this, range, reverse, null);
        return Thread.currentThread() == owner ? scan.asSnapshot() : scan;
    }

    /** As {@link #scan}, with each page as of the last commit if {@link #keepCommitted} is on. */
    public Cursor scanCommitted(Range range, boolean reverse) {
        return new Scan(this, range, reverse, committed);
    }

    /** All of a small range at once. */
    public synchronized List<Stored> list(Range range) {
        requireOpen();
        List<Stored> rows = new ArrayList<>();
        if (range.isEmpty()) {
            return rows;
        }
        for (Segment segment : segments.subMap(range.firstSegment(), true, range.lastSegment(), true)
                .values()) {
            if (!segment.mayHaveOnDisk(range)) {
                segment.collect(new Page(range, segment.id, range.low(), range.high(), false, Page.ALL), rows);
            } else {
                new Scan(this, new Range(segment.id, segment.id, range.low(), range.high(), range.group()), false, null)
                        .forEachRemaining(rows::add);
            }
        }
        rows.removeIf(row -> row.value() == null);
        return rows;
    }

    public synchronized long approximateSize() {
        requireOpen();
        long inMemory = segments.values().stream().mapToLong(Segment::live).sum();
        boolean complete = segments.values().stream().allMatch(segment -> segment.complete);
        return shelf == null || complete ? inMemory : Math.max(inMemory, shelf.approximateSize());
    }

    /** The writes since the last commit. */
    public Journal journal() {
        return journal;
    }

    public boolean hasUpdatesToEmit() {
        return emits && journal.hasUnemitted();
    }

    /** Segments below this id are dropped at the next {@link #settle}, once their last writes are emitted. */
    public void expireBelow(long segmentId) {
        floor = segmentId;
    }

    /** Ends a commit: forgets the writes, stops keeping snapshots and drops expired segments. */
    public synchronized void settle() {
        owner = Thread.currentThread();
        journal.clear();
        snapshots.clear();
        if (committed != null) {
            committed.clear();
        }
        settledFloor = floor;
        dropBelow(floor);
    }

    /** Forgets everything, in a tier that only journals the writes to some other store. The journal must be empty. */
    public void clear() {
        dropBelow(Long.MAX_VALUE);
    }

    /**
     * Takes what the disk lacks, and counts it as saved.
     *
     * @param copy false if the tier will not change until that is written
     */
    public Frozen freeze(boolean copy) {
        Frozen frozen = new Frozen(settledFloor, copy);
        for (Segment segment : segments.values()) {
            segment.arena.forEach(entry -> frozen.save(segment, entry));
        }
        return frozen;
    }

    /** As {@link #freeze}, without a copy, for the entries in the journal alone. */
    public Frozen freezeUncommitted() {
        Frozen frozen = new Frozen(settledFloor, false);
        journal.saveTo(frozen);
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

    /**
     * Drops all but some hot entries. The journal must be empty, and the disk must have everything.
     *
     * @param filterRoom the heap that it may use to remember which keys it has dropped
     * @return what is left of that
     */
    public long evict(long filterRoom) {
        long room = filterRoom;
        agendas.forEach(Agenda::evict);
        journal.release();
        if (shelf != null) {
            for (Segment segment : segments.descendingMap().values()) {
                segment.noteEviction(room);
                room -= segment.filterBytes();
                replace(segment, segment.rebuilt(true));
            }
        }
        return room;
    }

    public synchronized void close() {
        closed = true;
        agendas.forEach(Agenda::close);
        if (committed != null) {
            committed.clear();
        }
        clear();
        journal.release();
    }

    /** The key's entry, or null if it has no value. It changes nothing. */
    synchronized @Nullable Stored peek(Cell cell) {
        requireOpen();
        Segment segment = segments.get(cell.segmentId);
        if (segment == null) {
            return null;
        }
        int entry = segment.find(cell.key, cell.hash);
        if (entry == Arena.NONE) {
            return fromDisk(segment, cell.key);
        }
        byte[] value = segment.arena.value(entry);
        return value == null ? null : new Stored(cell.key, value, segment.arena.timestamp(entry));
    }

    /** The first segment at or beyond the id in the given direction, or null. */
    synchronized @Nullable Long segmentFrom(long id, boolean reverse) {
        requireOpen();
        return reverse ? segments.floorKey(id) : segments.ceilingKey(id);
    }

    /** A page from each of disk, memory and the shadow, in that order and with tombstones. All are as of one moment. */
    synchronized List<List<Stored>> layers(Page page, @Nullable Shadow shadow) {
        requireOpen();
        Segment segment = segments.get(page.segment());
        List<List<Stored>> layers = new ArrayList<>(3);
        if (segment != null) {
            if (shelf != null && segment.mayHaveOnDisk(page.range())) {
                layers.add(shelf.page(page));
            }
            List<Stored> inMemory = new ArrayList<>();
            segment.collect(page, inMemory);
            layers.add(inMemory);
        }
        if (shadow != null) {
            layers.add(shadow.page(page));
        }
        return layers;
    }

    void watch(Scan scan) {
        snapshots.add(scan);
    }

    void unwatch(Scan scan) {
        snapshots.remove(scan);
    }

    private @Nullable Segment existing(long id) {
        int slot = (int) id & (RECENT - 1);
        Segment segment = recent[slot];
        if (segment == null || segment.id != id) {
            segment = segments.get(id);
            recent[slot] = segment;
        }
        return segment;
    }

    /** Brings the cell's note of where its key is up to date. */
    /** Where the journal has a write of the key that waits to be emitted, or -1. */
    private int unemittedPosition(Cell cell) {
        if (!hasUpdatesToEmit()) {
            return -1;
        }
        Segment segment = locate(cell);
        int position = cell.entry == Arena.NONE ? -1 : Journal.positionOf(segment.arena.state(cell.entry));
        return position < 0 || journal.isEmitted(position) ? -1 : position;
    }

    private Segment locate(Cell cell) {
        Segment segment = cell.segment;
        if (segment == null || cell.seenAt != changes) {
            segment = segment(cell.segmentId);
            cell.segment = segment;
            cell.entry = segment.find(cell.key, cell.hash);
            cell.seenAt = changes;
        }
        return segment;
    }

    private Segment segment(long id) {
        Segment segment = existing(id);
        return segment != null ? segment : newSegment(id);
    }

    private synchronized Segment newSegment(long id) {
        return segments.computeIfAbsent(id, key -> new Segment(id, true, suffix, usage));
    }

    /** Brings the disk's answer into memory, also if it is that the key is absent. */
    private synchronized int load(Segment segment, Cell cell) {
        Stored found = fromDisk(segment, cell.key);
        changes++;
        int entry = segment.write(
                Arena.NONE,
                cell.key,
                cell.hash,
                found == null ? null : found.value(),
                found == null ? 0 : found.timestamp());
        if (found == null) {
            segment.arena.setState(entry, 0);
        }
        return entry;
    }

    private @Nullable Stored fromDisk(Segment segment, byte[] key) {
        return shelf == null || !segment.mayHaveOnDisk(key) ? null : shelf.get(segment.id, key);
    }

    private synchronized void dropBelow(long id) {
        while (!segments.isEmpty() && segments.firstKey() < id) {
            segments.pollFirstEntry().getValue().release();
            Arrays.fill(recent, null);
            changes++;
        }
    }

    private synchronized void replace(Segment old, Segment successor) {
        segments.replace(old.id, successor);
        Arrays.fill(recent, null);
        changes++;
        old.release();
    }

    private void requireOpen() {
        if (closed) {
            throw new InvalidStateStoreException(
                    "The store \"%s\" has closed, since its task stopped or moved. Ask for it again.".formatted(name));
        }
    }
}
