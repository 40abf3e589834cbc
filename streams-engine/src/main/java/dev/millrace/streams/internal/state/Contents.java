package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.DslStoreFormat;
import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.tier.Agenda;
import dev.millrace.streams.internal.tier.Cell;
import dev.millrace.streams.internal.tier.Shelf;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.internal.tier.Tier;
import dev.millrace.streams.internal.tier.Update;
import dev.millrace.streams.internal.tier.Usage;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.StoreSupplier;
import java.util.function.Consumer;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * One open store: its bytes, its serdes and who hears of its changes. Every write of every kind of store passes through
 * here. Views and tables are thin layers over it.
 */
final class Contents {
    /** A store that does not expire is one segment, which no expiry reaches. */
    static final long ONLY_SEGMENT = Long.MAX_VALUE - 1;

    final StoreSpec spec;
    final Storage storage;
    final StateHost host;
    final Tier tier;
    final Coding coding;
    final Progress progress = new Progress();
    final @Nullable Timeline timeline;
    final @Nullable Versions versions;
    final @Nullable Guest guest;
    final @Nullable Supplied supplied;
    final @Nullable LiveValues live;
    final @Nullable Expiry expiry;
    final Entries entries;

    /** Null unless the settings ask for reads of committed data. */
    final @Nullable Entries committedEntries;

    /** What reads show beside a value. As in Kafka Streams, that is no more than a persistent supplier was asked to keep. */
    final DslStoreFormat shown;

    private final Consumer<Contents> overBudget;
    private final Usage usage;
    private final @Nullable Recency recency;
    private @Nullable Step<Object, Change<Object>> listener;
    private boolean emitting;
    private boolean sendsOldValues;

    /** Only writes are counted exactly, since a query's thread may overwrite the other two. */
    long writes;

    long reads;
    long scans;

    /** The keys of the windows that still have to give a final result, by time. Null unless an operator asks for those. */
    @Nullable
    Agenda unfinished;

    /**
     * Opens a store.
     *
     * @param guest the user's store of bytes, if that is where the data lives
     */
    Contents(StoreSpec spec, Storage storage, @Nullable Shelf shelf, @Nullable Guest guest, TaskState task) {
        this.spec = spec;
        this.storage = storage;
        this.guest = guest;
        this.host = task.host;
        this.usage = task.usage;
        this.overBudget = task::spill;
        this.tier = new Tier(spec.name(), shelf, usage);
        this.coding = new Coding(spec);
        this.timeline = Timeline.of(storage, guest == null, tier);
        this.supplied = guest == null ? null : new Supplied(guest::store, spec.definition(), coding, timeline);
        Entries bytes = supplied != null ? supplied : new TierEntries(tier, timeline, storage.persistent(), false);
        // Above a concurrent call, the next record would change the object that the call still has.
        this.live = spec.definition().hasLiveValues()
                        && guest == null
                        && storage.canDeferWrites()
                        && host.stagesBelow(spec.name()) == 0
                ? new LiveValues(this, bytes, usage)
                : null;
        this.entries = live != null ? live : bytes;
        this.committedEntries = guest == null && StateSettings.isolatesQueries(host.config())
                ? new TierEntries(tier, timeline, storage.persistent(), true)
                : null;
        this.shown = spec.cached() ? DslStoreFormat.HEADERS : storage.keeps();
        this.recency = storage instanceof Storage.OfKeyValues limited && limited.maxKeys() >= 0
                ? new Recency(limited.maxKeys())
                : null;
        this.versions =
                storage instanceof Storage.OfVersions ? new Versions(this, requireNonNull(timeline), usage) : null;
        long timeToLiveMs = spec.definition().timeToLiveMs();
        this.expiry = timeToLiveMs > 0 ? new Expiry(this, timeToLiveMs) : null;
        if (committedEntries != null) {
            tier.keepCommitted();
        }
        if (storage instanceof Storage.OfSessions || spec.definition().retainsDuplicates()) {
            tier.expectGroups(timeline().suffix);
        }
        if (storage instanceof Storage.OfSessions) {
            tier.expectShortLives();
        }
        if (coding.hasHeaders || spec.definition().logsRecordHeaders()) {
            tier.keepHeaders();
        }
    }

    Timeline timeline() {
        return requireNonNull(timeline);
    }

    /** The key as a table emits it and a scan shows it. */
    Object key(Stored row) {
        return timeline == null
                ? coding.key(row.key(), row.value())
                : new Windowed<>(coding.key(timeline.userKeyOf(row.key()), row.value()), timeline.windowOf(row.key()));
    }

    long timestampShown(long stored) {
        return shown == DslStoreFormat.PLAIN ? -1 : stored;
    }

    void read(Entries from, Cell cell) {
        reads++;
        from.read(cell);
        if (recency != null) {
            recency.read(cell.keyBytes());
        }
    }

    /** Writes, or deletes for null. */
    void put(Cell cell, byte @Nullable [] value, long timestamp, Headers headers) {
        flushLiveValues();
        if (expiry != null && value != null) {
            expiry.writing(cell, timestamp);
        }
        if (supplied != null) {
            writeThrough(supplied, cell, value, timestamp);
        }
        boolean fresh = tier.write(cell, value, timestamp, host.inFlight(), headers);
        if (unfinished != null && value == null) {
            unfinished.remove(timeline().timeFirst(cell.keyBytes()));
        } else if (unfinished != null && (fresh || supplied != null)) {
            unfinished.add(timeline().timeFirst(cell.keyBytes()));
        }
        if (recency != null) {
            recency.written(cell.keyBytes(), value != null);
            // A cached table must not emit its evictions, so they wait until its updates are out.
            if (listener == null) {
                evictSurplus();
            }
        }
        written();
    }

    /** Writes an object, which is serialized later. The store's position moves only then. */
    void putLive(
            LiveValues values,
            Cell cell,
            LiveValues.@Nullable Slot lent,
            Object value,
            long timestamp,
            Headers headers) {
        if (expiry != null) {
            expiry.writing(cell, timestamp);
        }
        if (values.put(cell, lent, value, timestamp, headers) && unfinished != null) {
            unfinished.add(timeline().timeFirst(cell.keyBytes()));
        }
        writes++;
        if (usage.isOverLimit()) {
            overBudget.accept(this);
        }
    }

    /** Deletes a key that owes no update, and runs what emits that. The changelog cannot get ahead of it. */
    void erase(Cell cell, long timestamp, Runnable emit) {
        tier.erase(cell, timestamp, host.inFlight());
        if (recency != null) {
            recency.written(cell.keyBytes(), false);
        }
        emitting = true;
        try {
            emit.run();
        } finally {
            emitting = false;
        }
        written();
    }

    void flushLiveValues() {
        if (live != null) {
            live.flush();
        }
    }

    /** Follows every write of bytes. */
    void written() {
        writes++;
        InFlight record = host.inFlight();
        progress.reach(record.partition, record.offset);
        if (listener != null && host.emitsAtOnce()) {
            emitInBetween();
        }
        if (usage.isOverLimit()) {
            overBudget.accept(this);
        }
    }

    /** Emits while a record is in hand, and leaves it there. */
    void emitInBetween() {
        InFlight record = host.inFlight();
        InFlight interrupted = record.copy();
        try {
            emit();
        } finally {
            record.set(interrupted);
        }
    }

    /** Applies a changelog's record. */
    void restore(byte[] key, byte @Nullable [] value, long timestamp) {
        if (versions != null) {
            versions.restore(key, value, timestamp);
        } else if (timeline == null) {
            tier.restore(new Cell(ONLY_SEGMENT, key), value, timestamp);
            if (recency != null) {
                recency.written(key, value != null);
                // A commit logs its evictions after its puts, so up to twice the limit the log itself says who goes.
                byte[] surplus = recency.surplus(2);
                if (surplus != null) {
                    tier.restore(new Cell(ONLY_SEGMENT, surplus), null, timestamp);
                }
            }
        } else if (timeline.retainsDuplicates()) {
            restoreDuplicate(timeline, key, value, timestamp);
        } else if (timeline.readmit(key)) {
            tier.restore(timeline.cellOf(key), value, timestamp);
        }
    }

    /**
     * Kafka Streams numbers duplicates from one again after each restart, so a key that is taken gets a new number. Only
     * a store that follows a changelog of its own can do so, since it is never given the same record twice.
     */
    private void restoreDuplicate(Timeline times, byte[] key, byte @Nullable [] value, long timestamp) {
        boolean mayBeTaken = spec.isRestorable() && times.tiebreakOf(key) <= times.sequence();
        if (value == null || !times.readmit(key)) {
            return;
        }
        Cell cell = times.cellOf(key);
        if (mayBeTaken) {
            tier.read(cell);
        }
        if (cell.valueBytes() != null) {
            cell = times.cellOf(times.userKeyOf(key), times.timeOf(key), times.nextSequence());
        }
        tier.restore(cell, value, timestamp);
    }

    /** Deletes the keys beyond the store's limit, if it has one. */
    void evictSurplus() {
        for (byte[] key; recency != null && (key = recency.surplus(1)) != null; ) {
            tier.write(
                    new Cell(ONLY_SEGMENT, key), null, host.inFlight().timestamp, host.inFlight(), InFlight.NO_HEADERS);
        }
    }

    StoreFigures figures() {
        String scope = requireNonNullElse(spec.definition().usersSupplier(), (StoreSupplier<?>) storage)
                .metricsScope();
        return new StoreFigures(spec.name(), scope, reads, writes, scans, guest == null ? tier.approximateSize() : -1);
    }

    boolean hasUncommittedWrites() {
        return !tier.journal().isEmpty() || hasLiveValues() || (versions != null && versions.hasUnloggedWrites());
    }

    /** The writes so far are emitted and logged. */
    void forgetWrites() {
        tier.journal().clear();
        if (versions != null) {
            versions.forgetWrites();
        }
        if (supplied != null) {
            tier.clear();
        }
    }

    /** What the store holds is committed. */
    void settle() {
        forgetWrites();
        if (timeline != null) {
            timeline.committed();
        }
        tier.settle();
        if (expiry != null) {
            expiry.settle();
        }
        if (committedEntries != null) {
            progress.committed();
        }
    }

    void close() {
        tier.close();
        if (live != null) {
            live.clear();
        }
        if (versions != null) {
            versions.forgetWrites();
        }
    }

    void emitLater(Step<Object, Change<Object>> downstream, boolean withOldValues) {
        listener = downstream;
        sendsOldValues = withOldValues;
        tier.emitLater(withOldValues);
    }

    /** Whether its writes cannot leave the journal yet. */
    boolean owesUpdates() {
        return emitting || hasLiveValues() || tier.hasUpdatesToEmit();
    }

    /** Emits each key's last update, as if its record were in hand again, and says whether there was any. */
    boolean emit() {
        flushLiveValues();
        if (listener == null || emitting) {
            return false;
        }
        boolean any = false;
        emitting = true;
        try {
            for (Update update; (update = tier.journal().nextUpdate()) != null; any = true) {
                Stored now = update.now();
                host.inFlight().set(update.source(), update.offset(), now.timestamp(), update.headers());
                host.inFlight().raw = update.raw();
                listener.accept(
                        key(now.value() != null ? now : new Stored(now.key(), update.oldValue(), 0)),
                        new Change<>(
                                coding.value(now.value()), sendsOldValues ? coding.value(update.oldValue()) : null),
                        timeline != null && timeline.hasEnds() ? timeline.endOf(now.key()) : now.timestamp(),
                        update.headers());
            }
        } finally {
            emitting = false;
        }
        return any;
    }

    private boolean hasLiveValues() {
        return live != null && !live.isEmpty();
    }

    /** The journal has to know what a key held before its first write, to emit old values and to log tombstones. */
    private void writeThrough(Supplied store, Cell cell, byte @Nullable [] value, long timestamp) {
        if (!tier.knows(cell) && !spec.definition().retainsDuplicates()) {
            Cell before = new Cell(ONLY_SEGMENT, cell.keyBytes());
            if (listener != null) {
                store.read(before);
            }
            tier.restore(cell, listener != null ? before.valueBytes() : new byte[0], before.storedAt());
        }
        store.write(cell.keyBytes(), value, timestamp);
    }
}
