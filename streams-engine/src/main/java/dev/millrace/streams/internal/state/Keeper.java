package dev.millrace.streams.internal.state;

import dev.millrace.streams.DslStoreFormat;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one store in step with its changelog. This part knows where the store stands in that log, and whether what an
 * earlier run left can be trusted.
 */
abstract class Keeper implements Changelog {
    private static final Logger LOG = LoggerFactory.getLogger(Keeper.class);

    final StoreSpec spec;
    final StateHost host;
    final TopicPartition partition;

    /** The store reflects every record of the changelog below it. */
    long offset;

    private final byte layout;
    private Uuid topicId = Uuid.ZERO_UUID;
    private long tombstoneRetentionMs = Long.MAX_VALUE;

    /** Only a commit moves it for a task that runs. One that is cut off may long since have been replaced. */
    private long caughtUpMs;

    /** When the bounds were asked for, or the commit under way was prepared. */
    private long pendingMs;

    private long replayEnd = Long.MAX_VALUE;
    private long preparedOffset;
    private boolean running;

    Keeper(StoreSpec spec, StateHost host) {
        this.spec = spec;
        this.host = host;
        this.partition = new TopicPartition(spec.changelogTopic(), host.taskId().partition());
        byte kind = spec.definition().storage().layout();
        this.layout = spec.definition().format() == DslStoreFormat.HEADERS ? (byte) Character.toUpperCase(kind) : kind;
    }

    /** Whether this is what replays the store's changelog. */
    abstract boolean restores();

    /** Whether an earlier run may have left data. */
    abstract boolean hasLocalData();

    abstract @Nullable Checkpoint saved();

    /** Goes on from the local data. */
    abstract void resume(Checkpoint saved);

    abstract void wipe();

    /** Applies records that all have keys. */
    abstract void apply(List<ConsumerRecord<byte[], byte[]>> records);

    @Override
    public final String storeName() {
        return spec.name();
    }

    @Override
    public final TopicPartition partition() {
        return partition;
    }

    @Override
    public final boolean isInput() {
        return spec.restoresFromInput();
    }

    @Override
    public long resumeFrom(Bounds bounds) {
        topicId = bounds.topicId();
        tombstoneRetentionMs = bounds.tombstoneRetentionMs();
        replayEnd = isInput() ? bounds.end() : Long.MAX_VALUE;
        offset = bounds.start();
        caughtUpMs = host.nowMs();
        pendingMs = caughtUpMs;
        if (hasLocalData()) {
            Checkpoint saved = saved();
            String objection =
                    saved == null ? "it has no checkpoint that this release can read" : objection(saved, bounds);
            if (saved != null && objection == null) {
                offset = saved.offset();
                caughtUpMs = saved.caughtUpMs();
                resume(saved);
            } else {
                LOG.warn(
                        "Task {} rebuilds the store \"{}\" from its changelog, since {}.",
                        host.taskId(),
                        storeName(),
                        objection);
                wipe();
            }
        }
        return offset;
    }

    @Override
    public final void restore(List<ConsumerRecord<byte[], byte[]>> records, long position) {
        offset = Math.min(position, replayEnd);
        apply(records.stream()
                .filter(record -> record.key() != null && record.offset() < replayEnd)
                .toList());
    }

    @Override
    public final long position() {
        return offset;
    }

    @Override
    public final void extend(long end) {
        replayEnd = Math.max(replayEnd, end);
    }

    @Override
    public final void caughtUp(long wallMs) {
        caughtUpMs = Math.max(caughtUpMs, wallMs);
    }

    void start(Map<TopicPartition, Long> committedInput) {
        running = true;
        caughtUp(pendingMs);
    }

    /** These input offsets are about to be committed. */
    void prepare(Map<TopicPartition, Long> input) {
        pendingMs = host.nowMs();
        preparedOffset = isInput() ? input.getOrDefault(partition, 0L) : 0;
    }

    void committed(Map<TopicPartition, Long> changelogEnds) {
        caughtUp(pendingMs);
        offset = isInput() ? Math.max(offset, preparedOffset) : changelogEnds.getOrDefault(partition, offset);
    }

    final boolean isRunning() {
        return running;
    }

    final long tombstoneRetentionMs() {
        return tombstoneRetentionMs;
    }

    final boolean fits(Checkpoint saved) {
        return saved.layout() == layout;
    }

    /** The note for the data as it is now. */
    final byte[] note(boolean clean, @Nullable Timeline timeline, long commit) {

        return new Checkpoint(
                        layout,
                        topicId,
                        clean && spec.isRestorable() ? offset : Checkpoint.UNCLEAN,
                        caughtUpMs,
                        timeline == null ? -1 : timeline.time(),
                        timeline == null ? 0 : timeline.segmentMs(),
                        timeline == null ? 0 : timeline.sequence(),
                        commit)
                .encode();
    }

    /** Why the changelog cannot be replayed on top of the checkpoint, or null if it can. */
    private @Nullable String objection(Checkpoint saved, Bounds changelog) {
        if (!fits(saved)) {
            return "it was another kind of store before";
        } else if (saved.offset() == Checkpoint.UNCLEAN) {
            return "it may hold writes that the changelog lacks";
        } else if (!saved.topicId().equals(changelog.topicId())) {
            return "its changelog topic was replaced";
        } else if (saved.offset() < changelog.start() || saved.offset() > changelog.end()) {
            return "its changelog no longer has offset " + saved.offset();
        }
        // Under exactly-once a commit marker follows the last record, and may be all that was missed.
        boolean missedAny = saved.offset() + (host.config().exactlyOnce() && !isInput() ? 1 : 0) < changelog.end();
        return missedAny && host.nowMs() - saved.caughtUpMs() >= changelog.trustedForMs()
                ? "it is older than its changelog keeps tombstones"
                : null;
    }
}
