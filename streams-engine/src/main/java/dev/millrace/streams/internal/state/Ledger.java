package dev.millrace.streams.internal.state;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.tier.Frozen;
import dev.millrace.streams.internal.tier.Shelf;
import dev.millrace.streams.internal.tier.Tier;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one store, its changelog and its shelf in step: what is restored, what is logged and what a checkpoint says. */
final class Ledger implements Changelog {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    final Contents contents;
    private final Tier tier;
    private final StateHost host;
    private final @Nullable Shelf shelf;
    private final TopicPartition partition;
    private final Runnable afterRestore;
    private Uuid topicId = Uuid.ZERO_UUID;
    private long tombstoneRetentionMs = Long.MAX_VALUE;
    private long offset;
    private long caughtUpMs;

    /** Whether the disk has been looked at, before which no checkpoint may be written over it. */
    private boolean attached;

    private boolean running;
    private boolean pending;

    /** A measure of what a restart would have to replay. */
    private long unsavedBytes;

    Ledger(Contents contents, @Nullable Shelf shelf, Runnable afterRestore) {
        this.contents = contents;
        this.tier = contents.tier;
        this.host = contents.host;
        this.shelf = shelf;
        this.partition =
                new TopicPartition(contents.spec.changelogTopic(), host.taskId().partition());
        this.afterRestore = afterRestore;
    }

    boolean isLogged() {
        return contents.spec.logged();
    }

    /** Whether the disk has the store's only copy. */
    boolean isOnlyCopy() {
        return shelf != null && !isLogged();
    }

    long unsavedBytes() {
        return shelf == null ? 0 : unsavedBytes;
    }

    long tombstoneRetentionMs() {
        return tombstoneRetentionMs;
    }

    @Override
    public String storeName() {
        return contents.spec.name();
    }

    @Override
    public TopicPartition partition() {
        return partition;
    }

    @Override
    public long resumeFrom(Bounds bounds) {
        topicId = bounds.topicId();
        tombstoneRetentionMs = bounds.tombstoneRetentionMs();
        offset = bounds.start();
        caughtUpMs = host.nowMs();
        if (shelf != null && shelf.exists()) {
            Checkpoint saved = saved(shelf);
            String objection = saved == null
                    ? "its first checkpoint was cut short"
                    : saved.objection(bounds, host.nowMs(), host.config().exactlyOnce());
            if (saved != null && objection == null) {
                offset = saved.offset();
                caughtUpMs = saved.caughtUpMs();
                attach(saved);
            } else {
                LOG.info(
                        "Task {} rebuilds the store \"{}\" from its changelog, since {}.",
                        host.taskId(),
                        storeName(),
                        objection);
                shelf.wipe();
            }
        }
        attached = true;
        return offset;
    }

    @Override
    public void restore(List<ConsumerRecord<byte[], byte[]>> records, long position) {
        Timeline timeline = contents.timeline;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            byte[] key = record.key();
            if (key == null) {
                continue;
            }
            if (timeline == null) {
                tier.restore(Contents.ONLY_SEGMENT, key, record.value(), record.timestamp());
            } else if (key.length < Timeline.SUFFIX) {
                throw new ProcessorStateException(
                        ("The changelog %s has a key at offset %d that is no window's, so \"%s\" was another kind of"
                                        + " store before. Give the store a new name.")
                                .formatted(partition, record.offset(), storeName()));
            } else if (timeline.readmit(Timeline.startOf(key), Timeline.sequenceOf(key))) {
                tier.restore(timeline.segmentOf(Timeline.startOf(key)), key, record.value(), record.timestamp());
            }
            count(key, record.value());
        }
        offset = position;
        tier.settle();
        afterRestore.run();
    }

    void start(Map<TopicPartition, Long> committedInput) {
        if (shelf != null && isOnlyCopy()) {
            shelf.resolvePending(label -> InputLabel.isReachedBy(label, committedInput));
            Checkpoint saved = saved(shelf);
            if (saved != null) {
                attach(saved);
            }
        }
        attached = true;
        running = true;
    }

    void log() {
        if (isLogged() && tier.hasUncommittedWrites()) {
            tier.forEachUncommitted(change -> {
                host.log(partition, change.key(), change.value(), Math.max(0, change.timestamp()), InFlight.NO_HEADERS);
                count(change.key(), change.value());
            });
        }
    }

    /** Makes the only copy's changes durable, to count once these input offsets are committed. */
    void prepare(Map<TopicPartition, Long> input) {
        if (shelf != null && isOnlyCopy() && tier.hasUncommittedWrites()) {
            shelf.writePending(tier.freezeUncommitted(), note(Checkpoint.UNCLEAN), InputLabel.encode(input));
            pending = true;
        }
    }

    void committed(Map<TopicPartition, Long> changelogEnds) {
        offset = changelogEnds.getOrDefault(partition, offset);
        if (shelf != null && pending) {
            shelf.resolvePending(label -> true);
            pending = false;
        }
        tier.settle();
    }

    /**
     * Freezes what the disk lacks, and gives the work of writing it, which any thread may do.
     *
     * @param committed false to mark the store unclean first
     */
    Runnable freeze(boolean committed) {
        Shelf target = shelf;
        if (target == null || !attached) {
            return () -> {};
        }
        Frozen frozen = tier.freeze();
        unsavedBytes = 0;
        caughtUpMs = running ? host.nowMs() : caughtUpMs;
        byte[] note = note(committed && isLogged() ? offset : Checkpoint.UNCLEAN);
        boolean needless = frozen.isEmpty() && offset == 0;
        return () -> {
            if (!committed) {
                target.write(Frozen.nothing(), note, false);
            }
            if (!needless || target.exists()) {
                target.write(frozen, note, isOnlyCopy());
            }
        };
    }

    void flush() {
        if (shelf != null) {
            shelf.flush();
        }
    }

    private void count(byte[] key, byte @Nullable [] value) {
        unsavedBytes += 64 + key.length + (value == null ? 0 : value.length);
    }

    private void attach(Checkpoint saved) {
        tier.attach();
        if (contents.timeline != null) {
            contents.timeline.readmit(saved.storeTime(), saved.sequence());
        }
    }

    private byte[] note(long vouchedOffset) {
        Timeline timeline = contents.timeline;
        return new Checkpoint(
                        topicId,
                        vouchedOffset,
                        caughtUpMs,
                        timeline == null ? -1 : timeline.time(),
                        timeline == null ? 0 : timeline.sequence())
                .encode();
    }

    private static @Nullable Checkpoint saved(Shelf shelf) {
        byte[] note = shelf.checkpoint();
        return note == null ? null : Checkpoint.decode(note);
    }
}
