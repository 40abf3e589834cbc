package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.tier.Disk;
import dev.millrace.streams.internal.tier.Shelf;
import dev.millrace.streams.internal.tier.Usage;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.RocksDBConfigSetter;
import dev.millrace.streams.state.StoreSupplier;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * All stores of one task. Its life: replay the {@link #changelogs}, {@link #start}, then any number of commits, each
 * {@link #emit}, {@link #log}, {@link #prepare} and {@link #committed}; last {@link #close} or {@link #abandon}.
 *
 * <p>Checkpoints are written in the background, one after another.
 */
public final class TaskState {
    /** Less than this for each store is not worth a file, until it is old. */
    private static final long SMALLEST_FILE = 2 << 20;

    private static final long CHECKPOINT_MS = 600_000;

    final WorkerState worker;
    final StateHost host;
    final Usage usage;
    final Disk disk;
    private final List<Ledger> ledgers = new ArrayList<>();
    private final List<Guest> guests = new ArrayList<>();
    private final List<Keeper> keepers = new ArrayList<>();
    private final Map<String, Supplier<StateStore>> stores = new LinkedHashMap<>();
    private final Expiries expiries = new Expiries();
    private final WriteQueue writing;
    private long checkpointedMs;
    private boolean changedSinceCheckpoint;
    private boolean restoredSinceCheckpoint;
    private boolean markedUnclean;
    private int partsLogged;
    private boolean hasOnlyCopy;

    TaskState(StateHost host, WorkerState worker, Usage usage) {
        this.worker = worker;
        this.host = host;
        this.usage = usage;
        this.disk = worker.resources.disks.apply(host.directory(), host.config());
        this.writing = new WriteQueue(worker.resources.writers, worker.copies);
        this.checkpointedMs = host.nowMs();
    }

    /** The stores that processors and queries use, by name. Ask once the restore is over, since it may replace one. */
    public Map<String, StateStore> stores() {
        Map<String, StateStore> byName = new LinkedHashMap<>();
        stores.forEach((name, store) -> byName.put(name, store.get()));
        return Collections.unmodifiableMap(byName);
    }

    /** Null unless some store has a time to live. */
    public @Nullable Expiries expiries() {
        return expiries.isEmpty() ? null : expiries;
    }

    public List<Changelog> changelogs() {
        return keepers.stream()
                .filter(Keeper::restores)
                .map(Changelog.class::cast)
                .toList();
    }

    /** The restore is over, and the host has the marks that were committed with these input offsets. */
    public void start(Map<TopicPartition, Long> committedInput) {
        keepers.forEach(keeper -> keeper.start(committedInput));
        renewAllowance();
    }

    public boolean hasUncommittedWrites() {
        for (Ledger ledger : ledgers) {
            if (ledger.hasUncommittedWrites()) {
                return true;
            }
        }
        return false;
    }

    /** Grows with each write to a built-in store, each move of its clock, and each live value that it lends. */
    public long changes() {
        long changes = 0;
        for (int i = 0; i < ledgers.size(); i++) {
            Contents contents = ledgers.get(i).contents;
            changes += contents.writes + (contents.timeline == null ? 0 : contents.timeline.time());
            changes += contents.live == null ? 0 : contents.live.turns();
        }
        return changes;
    }

    /** Whether some store is the user's own, whose writes {@link #changes} may not see. */
    public boolean hasUsersStores() {
        return !guests.isEmpty();
    }

    /** Whether every store is a built-in one that only the disk has, and {@link #start} found all its commits there. */
    public boolean isWhole() {
        return guests.isEmpty() && ledgers.stream().allMatch(Ledger::isWholeOnlyCopy);
    }

    /** The counters of the built-in stores. */
    public List<StoreFigures> figures() {
        return ledgers.stream().map(ledger -> ledger.contents.figures()).toList();
    }

    /** Lets cached tables emit, upstream first, until none has anything left. */
    public void emit() {
        for (boolean any = true; any; ) {
            any = false;
            for (Ledger ledger : ledgers) {
                any |= ledger.contents.emit();
                host.emitted();
            }
        }
    }

    /** Sends what has changed to the changelogs. */
    public void log() {
        while (logNext()) {
            // A transaction, or a caller with no broker, needs no order.
        }
    }

    /**
     * Sends the next part of what has changed, and says whether there was one. Outside a transaction any record may be
     * lost while later ones arrive, so each part has to be acknowledged before the next. Downstream stores go first, and
     * puts before tombstones: what a store forgets, or lets expire, is then already where it has moved to.
     */
    public boolean logNext() {
        requireSound();
        while (partsLogged < 2 * ledgers.size()) {
            Ledger ledger = ledgers.get(ledgers.size() - 1 - partsLogged / 2);
            if (partsLogged++ % 2 == 0 ? ledger.logPuts() : ledger.logTombstones()) {
                return true;
            }
        }
        partsLogged = 0;
        return false;
    }

    /** Every send is acknowledged, and these input offsets are about to be committed. */
    public void prepare(Map<TopicPartition, Long> input) {
        if (hasOnlyCopy) {
            awaitWrites();
        }
        for (Keeper keeper : keepers) {
            keeper.prepare(input);
        }
    }

    /**
     * The commit is confirmed.
     *
     * @param changelogEnds the offset after the last record, for each changelog partition that this commit wrote
     */
    public void committed(Map<TopicPartition, Long> changelogEnds) {
        changedSinceCheckpoint |= hasUncommittedWrites();
        for (Keeper keeper : keepers) {
            keeper.committed(changelogEnds);
        }
        tidy();
        renewAllowance();
    }

    /** Starts a checkpoint, unless the last one holds everything. Nothing may be uncommitted. */
    public void checkpoint() {
        if (changedSinceCheckpoint) {
            checkpointAnyway(false);
        }
    }

    /** Checkpoints and closes. Nothing is uncommitted, but the restore may have been cut short. */
    public void close() {
        try {
            checkpoint();
            guests.forEach(guest -> guest.checkpoint(true));
            awaitWrites();
        } finally {
            abandon();
        }
    }

    /** Closes, and drops whatever no checkpoint holds. It never throws. */
    public void abandon() {
        ledgers.forEach(ledger -> ledger.contents.close());
        guests.forEach(guest -> Utils.closeQuietly(guest::abandon, "the store " + guest.storeName()));
        writing.finish();
        disk.close();
        worker.closed(this);
    }

    void add(StoreSpec spec) {
        StoreDefinition<?> definition = spec.definition();
        StateStore built = requireNonNull(definition.build(), "A store's builder gave null.");
        if (definition.isUsers()) {
            Guest guest = new Guest(spec, built, definition::build, this);
            stores.put(spec.name(), guest::store);
            admit(guest);
        } else {
            stores.put(spec.name(), () -> built);
            add(spec, (View<?>) built, true);
        }
    }

    /**
     * Opens a built-in view.
     *
     * @param hasDirectory false to keep it in memory, whatever its supplier says
     */
    void add(StoreSpec spec, View<?> view, boolean hasDirectory) {
        Storage storage = spec.definition().storage();
        StoreSupplier<?> supplier = spec.definition().usersSupplier();
        StateStore supplied = supplier == null ? null : requireNonNull(supplier.get(), "A store's supplier gave null.");
        Guest guest = null;
        if (supplied instanceof View<?> ours && ours.definition.isBare()) {
            // The supplier only hands on a built-in store.
            storage = ours.definition.storage();
        } else if (supplier != null && supplied != null) {
            guest = new Guest(spec, supplied, supplier::get, this);
            admit(guest);
        }
        Shelf shelf = storage.persistent() && hasDirectory ? shelfFor(spec) : null;
        Contents contents = new Contents(spec, storage, shelf, guest, this);
        if (guest != null) {
            guest.supplied = contents.supplied;
        }
        if (contents.expiry != null) {
            expiries.add(contents.expiry);
        }
        view.open(contents);
        Ledger ledger = new Ledger(contents, shelf, this);
        keepers.add(ledgers.size(), ledger);
        ledgers.add(ledger);
        hasOnlyCopy |= ledger.isOnlyCopy();
    }

    /** Opens what an earlier run left, once all stores are added. */
    void openDisk() {
        disk.openExisting(!hasOnlyCopy);
        // A store with no changelog may come back, and could not be restored.
        disk.wipeOthers(Checkpoint::isOfLoggedStore);
    }

    boolean restoresBuiltIn(String name) {
        return ledgers.stream()
                .anyMatch(ledger -> ledger.restores() && ledger.storeName().equals(name));
    }

    /** What takes the changelog of a task with one store. */
    Changelog onlyRestorer() {
        return guests.isEmpty() ? ledgers.get(0) : guests.get(0);
    }

    /** Makes what was restored durable, as a commit does for what was written. */
    void saveRestored() {
        if (restoredSinceCheckpoint) {
            checkpointAnyway(false);
            awaitWrites();
        }
    }

    long bytes() {
        return usage.bytes();
    }

    /** What a restart would replay, as far as a checkpoint now is possible and worth its files; otherwise zero. */
    long unsavedBytes() {
        long unsaved = 0;
        int files = 0;
        for (Ledger ledger : ledgers) {
            unsaved += ledger.unsavedBytes();
            files += ledger.unsavedBytes() > 0 ? 1 : 0;
        }
        return unsaved >= files * SMALLEST_FILE && writing.isIdle() && !hasUncommittedWrites() ? unsaved : 0;
    }

    /** Checkpoints by age and after a spill, and reports what has failed. */
    void maintain(long nowMs) {
        requireSound();
        if (!writing.isIdle() || hasUncommittedWrites()) {
            return;
        }
        long maxAgeMs = CHECKPOINT_MS;
        for (Keeper keeper : keepers) {
            maxAgeMs = Math.min(maxAgeMs, keeper.tombstoneRetentionMs() / 4);
        }
        boolean aged = nowMs - checkpointedMs >= Math.max(1_000, maxAgeMs);
        if (aged || markedUnclean) {
            checkpointAnyway(aged);
            guests.forEach(guest -> guest.checkpoint(false));
            checkpointedMs = aged ? nowMs : checkpointedMs;
        }
    }

    /** Starts to write what {@link #evict} drops. Nothing may be uncommitted, nor change until {@link #finishWrites}. */
    void beginEviction() {
        if (changedSinceCheckpoint) {
            freeze(false, false);
        }
    }

    /** Waits for the writes, whether or not they succeed. */
    void finishWrites() {
        writing.finish();
    }

    /** Leaves the stores on disk, but for their hottest keys. */
    void evict() {
        awaitWrites();
        evict(ledgers);
    }

    /**
     * One step has written more than the budget, so writes go to the changelog and the disk ahead of the commit. Only the
     * store that was just written emits: another's updates could enter a processor that is in the middle of a record.
     */
    void spill(Contents written) {
        written.emitInBetween();
        host.finishCalls();
        host.awaitSends();
        // A store of an earlier stage has seen records whose results are still to come.
        int below = host.stagesBelow(written.spec.name());
        List<Ledger> free = ledgers.stream()
                .filter(ledger -> !ledger.contents.owesUpdates() && host.stagesBelow(ledger.storeName()) <= below)
                .toList();
        markedUnclean = true;
        changedSinceCheckpoint = true;
        for (int i = free.size() - 1; i >= 0; i--) {
            Ledger ledger = free.get(i);
            ledger.spill();
            writing.add(ledger.freeze(false, false));
        }
        awaitWrites();
        evict(free);
    }

    private void evict(List<Ledger> saved) {
        long room = worker.filterRoom();
        for (Ledger ledger : saved) {
            room = ledger.contents.tier.evict(room);
        }
        renewAllowance();
    }

    private void admit(Guest guest) {
        guests.add(guest);
        keepers.add(guest);
        guest.open();
    }

    private Shelf shelfFor(StoreSpec spec) {
        RocksDBConfigSetter setter = StateSettings.newConfigSetter(host.config());
        if (setter != null) {
            disk.tune(spec.name(), setter, StateSettings.all(host.config()));
        }
        return disk.shelf(spec.name());
    }

    /** If the budget has no room for a copy, the task waits until the stores themselves are written. */
    private void checkpointAnyway(boolean renew) {
        long largestCopy = 0;
        for (Ledger ledger : ledgers) {
            largestCopy += ledger.largestCopy();
        }
        boolean copy = worker.hasRoomToCopy(Math.min(bytes(), largestCopy));
        freeze(renew, copy);
        if (!copy) {
            awaitWrites();
        }
    }

    private void freeze(boolean renew, boolean copy) {
        ledgers.forEach(ledger -> writing.add(ledger.freeze(renew, copy)));
        changedSinceCheckpoint = false;
        restoredSinceCheckpoint = false;
        markedUnclean = false;
    }

    private void tidy() {
        if (writing.isIdle() && !writing.hasFailed()) {
            for (Ledger ledger : ledgers) {
                ledger.contents.tier.tidy();
            }
        }
    }

    void afterRestore() {
        changedSinceCheckpoint = true;
        restoredSinceCheckpoint = true;
        tidy();
        worker.relieve();
    }

    private void renewAllowance() {
        usage.allow(worker.allowance());
    }

    /** No commit may follow a failure of the disk, which a processor or a handler may have passed over. */
    private void requireSound() {
        if (writing.hasFailed()) {
            awaitWrites();
        }
        disk.check();
    }

    private void awaitWrites() {
        Throwable failure = writing.finish();
        if (failure != null) {
            throw new ProcessorStateException(
                    "A checkpoint of task %s failed. %s".formatted(host.taskId(), failure.getMessage()), failure);
        }
    }
}
