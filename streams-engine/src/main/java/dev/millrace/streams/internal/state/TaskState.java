package dev.millrace.streams.internal.state;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.tier.Disk;
import dev.millrace.streams.internal.tier.Shelf;
import dev.millrace.streams.internal.tier.Tier;
import dev.millrace.streams.internal.tier.Usage;
import dev.millrace.streams.processor.StateStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.TopicPartition;

/**
 * All stores of one task. Its life: replay the {@link #changelogs}, {@link #start}, then any number of commits, each
 * {@link #emit}, {@link #log}, {@link #prepare} and {@link #committed}; last {@link #close} or {@link #abandon}.
 *
 * <p>Checkpoints are written by a background thread, one after another, from frozen copies.
 */
public final class TaskState {
    /** Bounds what a restart replays to a few seconds' worth. */
    private static final long CHECKPOINT_BYTES = 256 << 20;

    private static final long CHECKPOINT_MS = 600_000;
    private static final long SMALLEST_SPILL = 64 << 10;

    private final WorkerState worker;
    private final StateHost host;
    private final Usage usage;
    private final Disk disk;
    private final List<Ledger> ledgers = new ArrayList<>();
    private final Map<String, StateStore> stores = new LinkedHashMap<>();
    private CompletableFuture<Void> writing = CompletableFuture.completedFuture(null);
    private long checkpointedMs;
    private boolean changedSinceCheckpoint;
    private boolean spilling;

    /** Whether uncommitted writes have left the journal, for the changelog and the disk. */
    private boolean spilled;

    private boolean markedUnclean;

    TaskState(List<StoreSpec> specs, StateHost host, WorkerState worker, Usage usage) {
        this.worker = worker;
        this.host = host;
        this.usage = usage;
        this.disk = new Disk(host.directory(), host.config().getLong(StreamsConfig.STATE_NATIVE_MAX_BYTES_CONFIG));
        this.checkpointedMs = host.nowMs();
        for (StoreSpec spec : specs) {
            Shelf shelf = spec.definition().storage().persistent() ? disk.shelf(spec.name()) : null;
            Contents contents = new Contents(spec, host, new Tier(spec.name(), shelf, usage), this::afterWrite);
            View<?> view = (View<?>) spec.definition().build();
            view.open(contents);
            stores.put(spec.name(), view);
            ledgers.add(new Ledger(contents, shelf, this::afterRestore));
        }
        disk.openExisting(ledgers.stream().noneMatch(Ledger::isOnlyCopy));
    }

    /** The stores that processors and queries use, by name. */
    public Map<String, StateStore> stores() {
        return Collections.unmodifiableMap(stores);
    }

    public List<Changelog> changelogs() {
        return ledgers.stream()
                .filter(Ledger::isLogged)
                .map(Changelog.class::cast)
                .toList();
    }

    /** The restore is over. The group's committed input offsets decide whether an unlogged store's last batch counts. */
    public void start(Map<TopicPartition, Long> committedInput) {
        ledgers.forEach(ledger -> ledger.start(committedInput));
        renewAllowance();
    }

    public boolean hasUncommittedWrites() {
        for (Ledger ledger : ledgers) {
            if (ledger.contents.tier.hasUncommittedWrites()) {
                return true;
            }
        }
        return spilled;
    }

    /** Lets cached tables emit, upstream first, until none has anything left. */
    public void emit() {
        for (boolean any = true; any; ) {
            any = false;
            for (Ledger ledger : ledgers) {
                any |= ledger.contents.emit();
            }
        }
    }

    /** Sends what has changed to the changelogs. */
    public void log() {
        ledgers.forEach(Ledger::log);
    }

    /** Every send is acknowledged, and these input offsets are about to be committed. */
    public void prepare(Map<TopicPartition, Long> input) {
        if (ledgers.stream().anyMatch(Ledger::isOnlyCopy)) {
            awaitWrites();
            ledgers.forEach(ledger -> ledger.prepare(input));
        }
    }

    /**
     * The commit is confirmed.
     *
     * @param changelogEnds the offset after the last record, for each changelog partition that this commit wrote
     */
    public void committed(Map<TopicPartition, Long> changelogEnds) {
        changedSinceCheckpoint |= hasUncommittedWrites();
        for (Ledger ledger : ledgers) {
            ledger.committed(changelogEnds);
        }
        spilled = false;
        tidy();
        renewAllowance();
    }

    /** Starts a checkpoint, unless the last one holds everything. Nothing may be uncommitted. */
    public void checkpoint() {
        if (changedSinceCheckpoint) {
            checkpointAnyway();
        }
    }

    /** Checkpoints and closes. Nothing is uncommitted, but the restore may have been cut short. */
    public void close() {
        try {
            checkpoint();
            awaitWrites();
            ledgers.forEach(Ledger::flush);
        } finally {
            abandon();
        }
    }

    /** Closes, and drops whatever no checkpoint holds. It never throws. */
    public void abandon() {
        ledgers.forEach(ledger -> ledger.contents.tier.close());
        writing.exceptionally(reportedElsewhere -> null).join();
        disk.close();
        worker.closed(this);
    }

    long bytes() {
        return usage.bytes();
    }

    /** Checkpoints by volume and by age, and reports a checkpoint that failed. */
    void maintain(long nowMs) {
        if (!writing.isDone() || hasUncommittedWrites()) {
            return;
        }
        awaitWrites();
        long maxAgeMs = Math.min(
                CHECKPOINT_MS,
                ledgers.stream().mapToLong(Ledger::tombstoneRetentionMs).min().orElse(Long.MAX_VALUE) / 4);
        if (markedUnclean
                || nowMs - checkpointedMs >= Math.max(1_000, maxAgeMs)
                || ledgers.stream().mapToLong(Ledger::unsavedBytes).sum() >= CHECKPOINT_BYTES) {
            checkpointAnyway();
            checkpointedMs = nowMs;
        }
    }

    /** Moves the stores to disk, but for their hottest keys. Nothing may be uncommitted. */
    void evict() {
        checkpoint();
        awaitWrites();
        ledgers.forEach(ledger -> ledger.contents.tier.evict());
        renewAllowance();
    }

    private void checkpointAnyway() {
        ledgers.forEach(ledger -> writeLater(ledger.freeze(true)));
        changedSinceCheckpoint = false;
        markedUnclean = false;
    }

    private void tidy() {
        if (writing.isDone() && !writing.isCompletedExceptionally()) {
            for (Ledger ledger : ledgers) {
                ledger.contents.tier.tidy();
            }
        }
    }

    private void afterRestore() {
        changedSinceCheckpoint = true;
        tidy();
        worker.relieve();
    }

    private void afterWrite() {
        if (usage.isOverLimit() && !spilling) {
            spill();
        }
    }

    /** One step has written more than the budget, so its writes go to the changelog and the disk ahead of the commit. */
    private void spill() {
        InFlight record = host.inFlight();
        InFlight interrupted = record.copy();
        spilling = true;
        try {
            emit();
        } finally {
            spilling = false;
            record.set(interrupted);
        }
        host.awaitSends();
        log();
        spilled = true;
        markedUnclean = true;
        List<Ledger> replaceable =
                ledgers.stream().filter(ledger -> !ledger.isOnlyCopy()).toList();
        for (Ledger ledger : replaceable) {
            ledger.contents.tier.forgetWrites();
            writeLater(ledger.freeze(false));
        }
        awaitWrites();
        replaceable.forEach(ledger -> ledger.contents.tier.evict());
        renewAllowance();
    }

    private void renewAllowance() {
        usage.allow(Math.max(SMALLEST_SPILL, worker.share()));
    }

    private void writeLater(Runnable write) {
        writing = writing.thenRunAsync(write, WorkerState.CHECKPOINT_WRITERS);
    }

    private void awaitWrites() {
        try {
            writing.join();
        } catch (CompletionException e) {
            throw new ProcessorStateException(
                    "A checkpoint of task %s failed. %s"
                            .formatted(
                                    host.taskId(),
                                    requireNonNullElse(e.getCause(), e).getMessage()),
                    e);
        }
    }
}
