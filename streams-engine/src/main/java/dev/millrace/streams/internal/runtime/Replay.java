package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.status.TaskStatus;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/** One changelog's way from its checkpoint to its end, which for a standby keeps moving. */
final class Replay {
    /** A standby hears once a second that it has caught up, and no broker drops a tombstone this soon. */
    private static final long SHORTEST_RETENTION_MS = 5_000;

    final Changelog changelog;
    final boolean standby;
    private final Watcher watcher;
    private final Uuid topicId;
    private final long retentionMs;
    private final long from;
    private long to;
    private long records;
    private long measuredMs;
    private long caughtUpMs;
    private boolean broken;

    /** Tells the user's listener, if there is one. */
    interface Watcher {
        void began(Replay replay);

        void applied(Replay replay, long lastOffset, int count);

        /** A restore has reached its end, or the replay is given up. */
        void ended(Replay replay, boolean promoted);
    }

    /** The store must have been told the bounds, which were asked for at that time. */
    Replay(Changelog changelog, Changelog.Bounds bounds, long measuredMs, boolean standby, Watcher watcher) {
        this.changelog = changelog;
        this.standby = standby;
        this.watcher = watcher;
        this.topicId = bounds.topicId();
        this.retentionMs = Math.max(SHORTEST_RETENTION_MS, bounds.trustedForMs());
        this.from = changelog.position();
        this.to = bounds.end();
        this.measuredMs = measuredMs;
        this.caughtUpMs = measuredMs;
    }

    static TaskStatus.Restore progressOf(List<Replay> replays) {
        return new TaskStatus.Restore(
                replays.stream()
                        .mapToLong(r -> Math.min(r.position(), r.to) - r.from)
                        .sum(),
                replays.stream().mapToLong(r -> r.to - r.from).sum());
    }

    TopicPartition partition() {
        return changelog.partition();
    }

    long position() {
        return changelog.position();
    }

    long end() {
        return Math.max(to, position());
    }

    long lag() {
        return end() - position();
    }

    long records() {
        return records;
    }

    boolean isDone() {
        return !broken && position() >= to;
    }

    /** Whether the task has to open again, and so go back to its checkpoint. */
    boolean isBroken() {
        return broken;
    }

    void breakOff() {
        broken = true;
    }

    /** A standby reads beyond the end that it knows, unless that is the group's offset in an input. */
    boolean wantsRecords() {
        return !broken && (!isDone() || (standby && !changelog.isInput()));
    }

    /** Moves a standby's end. */
    void extend(Changelog.Bounds bounds, long askedMs) {
        if (isDone()) {
            caughtUpMs = measuredMs;
            changelog.caughtUp(caughtUpMs);
        }
        broken |= !topicId.equals(bounds.topicId());
        measuredMs = askedMs;
        to = Math.max(to, bounds.end());
        changelog.extend(to);
    }

    /** Whether a standby that has stopped reading can be restored from where it is to these bounds. */
    boolean leadsTo(Changelog.Bounds bounds, long nowMs) {
        return !broken
                && topicId.equals(bounds.topicId())
                && position() >= bounds.start()
                && position() <= bounds.end()
                && !mayMissTombstones(nowMs);
    }

    void begin() {
        tell(() -> watcher.began(this));
        endIfRestored();
    }

    void apply(List<ConsumerRecord<byte[], byte[]>> polled, long position, long nowMs) {
        if (standby && mayMissTombstones(nowMs)) {
            broken = true;
            return;
        }
        // A store that fails in the middle of a batch must not be saved.
        broken = true;
        changelog.restore(polled, position);
        broken = false;
        records += polled.size();
        if (!polled.isEmpty()) {
            tell(() -> watcher.applied(this, polled.get(polled.size() - 1).offset(), polled.size()));
        }
        endIfRestored();
    }

    void cancelled(boolean promoted) {
        tell(() -> watcher.ended(this, promoted));
    }

    private boolean mayMissTombstones(long nowMs) {
        return nowMs - caughtUpMs >= retentionMs;
    }

    private void endIfRestored() {
        if (!standby && isDone()) {
            tell(() -> watcher.ended(this, false));
        }
    }

    private void tell(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            throw new StreamsException(
                    "The %s failed.".formatted(standby ? "StandbyUpdateListener" : "StateRestoreListener"), e);
        }
    }
}
