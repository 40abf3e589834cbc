package dev.millrace.streams.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.tier.Frozen;
import dev.millrace.streams.internal.tier.Shelf;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.internal.tier.Tier;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/** Keeps one built-in store, its changelog and its shelf in step: what is restored, what is logged and what is saved. */
final class Ledger extends Keeper {
    private static final int RECORD_BYTES = 256;

    /** Entries that expire may never need the disk, so they wait this much longer for it. */
    private static final int EXPIRY_DISCOUNT = 8;

    final Contents contents;
    private final Tier tier;
    private final @Nullable Shelf shelf;
    private final @Nullable OnlyCopy onlyCopy;
    private final TaskState task;

    /** Whether the disk has been looked at, before which no checkpoint may be written over it. */
    private boolean attached;

    /** What the last checkpoint of this run vouched for. */
    private long frozenOffset = Long.MIN_VALUE;

    /** Whether uncommitted writes have left the journal, for the changelog and the disk. */
    private boolean spilled;

    /** The highest time among the keys that the changelog is known to have. */
    private long loggedTime = -1;

    /** What a restart would have to replay, with each record's fixed cost as so many bytes. */
    private long unsavedBytes;

    /** How many records have gone to the changelog. */
    private long sent;

    Ledger(Contents contents, @Nullable Shelf shelf, TaskState task) {
        super(contents.spec, contents.host);
        this.contents = contents;
        this.tier = contents.tier;
        this.shelf = shelf;
        this.task = task;
        this.onlyCopy = shelf == null || spec.isRestorable()
                ? null
                : new OnlyCopy(this, shelf, task.disk.shelf(spec.name() + ":undo"));
    }

    @Override
    public boolean outlivesClose() {
        return shelf != null;
    }

    /** Whether the disk has the store's only copy. */
    boolean isOnlyCopy() {
        return onlyCopy != null;
    }

    boolean hasUncommittedWrites() {
        return spilled || contents.hasUncommittedWrites();
    }

    boolean isWholeOnlyCopy() {
        return onlyCopy != null && onlyCopy.whole;
    }

    /** No less than a copy of what the disk lacks would take. */
    long largestCopy() {
        return shelf == null ? 0 : isOnlyCopy() ? task.bytes() : unsavedBytes;
    }

    /** How much that counts towards a checkpoint. */
    long unsavedBytes() {
        return shelf == null
                ? 0
                : unsavedBytes / (contents.timeline == null || contents.versions != null ? 1 : EXPIRY_DISCOUNT);
    }

    @Override
    boolean restores() {
        return spec.isRestorable() && contents.guest == null;
    }

    @Override
    boolean hasLocalData() {
        return shelf != null && shelf.exists();
    }

    @Override
    @Nullable
    Checkpoint saved() {
        return Checkpoint.decode(requireNonNull(shelf).checkpoint());
    }

    @Override
    void resume(Checkpoint saved) {
        tier.attach();
        if (contents.timeline != null) {
            contents.timeline.resume(saved);
        }
        contents.settle();
    }

    @Override
    void wipe() {
        requireNonNull(shelf).wipe();
    }

    @Override
    public long resumeFrom(Bounds bounds) {
        if (shelf != null) {
            shelf.requireUsable();
        }
        long from = super.resumeFrom(bounds);
        attached = true;
        return from;
    }

    @Override
    void apply(List<ConsumerRecord<byte[], byte[]>> records) {
        int shortest = contents.timeline == null || contents.versions != null ? 0 : contents.timeline.suffix;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            if (record.key().length < shortest) {
                throw new ProcessorStateException(
                        "The changelog %s has a key at offset %d that is no window's, so \"%s\" was another kind of store before. Give the store a new name."
                                .formatted(partition, record.offset(), storeName()));
            }
            contents.restore(
                    record.key(), contents.coding.packed(record.value(), record.headers()), record.timestamp());
            count(record.key(), record.value());
        }
        contents.settle();
        task.afterRestore();
    }

    @Override
    void start(Map<TopicPartition, Long> committedInput) {
        super.start(committedInput);
        Checkpoint saved = onlyCopy == null ? null : onlyCopy.recover();
        if (saved != null) {
            resume(saved);
        }
        attached = true;
        if (contents.timeline != null && contents.versions == null && spec.isRestorable()) {
            contents.timeline.admit(deletedTime().value);
        }
        // A restored store reflects all input that is committed.
        committedInput.forEach((input, next) -> contents.progress.reach(next > 0 ? input : null, next - 1));
        contents.settle();
        loggedTime = contents.timeline == null ? -1 : contents.timeline.time();
        contents.evictSurplus();
    }

    /** Sends the puts, and says whether there were any. Once they are acknowledged, a moved row cannot be lost. */
    boolean logPuts() {
        long before = sent;
        contents.evictSurplus();
        if (onlyCopy != null && hasUncommittedWrites()) {
            onlyCopy.number().value++;
        }
        if (spec.isRestorable() && contents.versions != null) {
            contents.versions.writes().forEach(write -> send(write, InFlight.NO_HEADERS));
        } else if (spec.isRestorable()) {
            tier.journal().forEachChange(true, this::send);
        }
        return sent > before;
    }

    /** Follows {@link #logPuts}, and says whether there were any. */
    boolean logTombstones() {
        long before = sent;
        if (spec.isRestorable() && contents.versions == null && contents.hasUncommittedWrites()) {
            tier.journal().forEachChange(false, this::send);
            logClock();
        }
        return sent > before;
    }

    /** Makes the only copy's changes durable, to count once the commit is known to have succeeded. */
    @Override
    void prepare(Map<TopicPartition, Long> input) {
        super.prepare(input);
        if (onlyCopy != null && hasUncommittedWrites()) {
            onlyCopy.prepare(tier.freezeUncommitted(), note());
        }
    }

    @Override
    void committed(Map<TopicPartition, Long> changelogEnds) {
        super.committed(changelogEnds);
        if (onlyCopy != null) {
            onlyCopy.committed();
        }
        spilled = false;
        contents.settle();
    }

    /** Sends the writes so far ahead of their commit, so that they can leave memory. They must have been emitted. */
    void spill() {
        spilled |= contents.hasUncommittedWrites()
                || (contents.timeline != null && contents.timeline.time() != contents.timeline.committedTime());
        boolean inOrder = !host.config().exactlyOnce();
        if (logPuts() && inOrder) {
            host.awaitSends();
        }
        if (logTombstones() && inOrder) {
            host.awaitSends();
        }
        contents.forgetWrites();
    }

    /**
     * Freezes what the disk lacks, and gives the work of writing it, which any thread may do.
     *
     * @param renew whether to write the note even if only its age has changed
     * @param copy false if the store will not change until the work is done
     */
    WriteQueue.@Nullable Write freeze(boolean renew, boolean copy) {
        Shelf target = shelf;
        if (target == null || !attached) {
            return null;
        }
        Frozen frozen = tier.freeze(copy);
        long vouched = spilled ? Checkpoint.UNCLEAN : offset;
        if (frozen.isEmpty() && vouched == frozenOffset && !renew && !isOnlyCopy()) {
            return null;
        }
        frozenOffset = vouched;
        unsavedBytes = 0;
        byte[] note = note();
        if (onlyCopy != null && spilled) {
            return frozen.isEmpty() ? null : new WriteQueue.Write(onlyCopy.writeAhead(frozen, note), 0);
        }
        boolean needless = frozen.isEmpty() && (offset == 0 || isOnlyCopy());
        return new WriteQueue.Write(
                () -> {
                    if (!needless || target.exists()) {
                        target.write(frozen, note);
                    }
                },
                copy ? frozen.bytes() : 0);
    }

    private byte[] note() {
        return note(!spilled, contents.timeline, onlyCopy == null ? 0 : onlyCopy.number().value);
    }

    private void send(Stored change, Headers recordHeaders) {
        byte[] held = change.value();
        count(change.key(), held);
        if (contents.timeline != null && contents.versions == null) {
            long at = contents.timeline.timeOf(change.key());
            loggedTime = Math.max(loggedTime, at);
            if (held == null && at == contents.timeline.time()) {
                deletedTime().value = at;
            }
        }
        if (spec.logged()) {
            sent++;
            boolean hasHeaders = contents.coding.hasHeaders;
            Headers headers = hasHeaders || spec.definition().logsRecordHeaders() ? recordHeaders : InFlight.NO_HEADERS;
            if (hasHeaders && held != null && !spec.definition().logsRecordHeaders()) {
                headers = HeaderPrefix.headersOf(held);
            }
            host.log(partition, change.key(), contents.coding.payload(held), Math.max(0, change.timestamp()), headers);
        }
    }

    /** A restore reads the clock off the keys, so a tombstone that moved it is logged also if it deleted nothing. */
    private void logClock() {
        Timeline timeline = contents.timeline;
        if (timeline != null && loggedTime < timeline.time()) {
            tier.journal()
                    .entries()
                    .filter(entry -> timeline.timeOf(entry.key()) == timeline.time())
                    .findFirst()
                    .ifPresent(entry -> send(entry, InFlight.NO_HEADERS));
            loggedTime = timeline.time();
        }
    }

    /** The store's clock when its newest key was last deleted. Compaction may leave no trace of that in the changelog. */
    private Mark deletedTime() {
        return host.mark(
                Mark.DISPENSABLE + Integer.toHexString(Utils.murmur2(storeName().getBytes(UTF_8))));
    }

    private void count(byte[] key, byte @Nullable [] value) {
        unsavedBytes += RECORD_BYTES + key.length + (value == null ? 0 : value.length);
    }
}
