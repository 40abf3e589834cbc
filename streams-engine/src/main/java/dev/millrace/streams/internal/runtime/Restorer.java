package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.state.Changelog;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Replays changelogs into stores, one poll at a time, between the turns of the tasks that run. A replay ends by
 * position, since a changelog may be empty or end in a marker.
 */
final class Restorer implements AutoCloseable {
    private final Supplier<Consumer<byte[], byte[]>> consumers;
    private final @Nullable StateRestoreListener listener;
    private final Map<TopicPartition, Replay> replays = new HashMap<>();

    /** Made when there first is something to replay. */
    private volatile @Nullable Consumer<byte[], byte[]> consumer;

    /** One changelog's way from its checkpoint to its end. */
    static final class Replay {
        private final Changelog changelog;
        private final long from;
        private final long to;
        private long position;
        private long records;

        private Replay(Changelog changelog, long from, long to) {
            this.changelog = changelog;
            this.from = from;
            this.to = to;
            this.position = from;
        }

        TopicPartition partition() {
            return changelog.partition();
        }

        long position() {
            return position;
        }

        boolean isDone() {
            return position >= to;
        }

        static TaskStatus.Restore progressOf(List<Replay> replays) {
            return new TaskStatus.Restore(
                    replays.stream()
                            .mapToLong(r -> Math.min(r.position, r.to) - r.from)
                            .sum(),
                    replays.stream().mapToLong(r -> r.to - r.from).sum());
        }
    }

    Restorer(Supplier<Consumer<byte[], byte[]>> consumers, @Nullable StateRestoreListener listener) {
        this.consumers = consumers;
        this.listener = listener;
    }

    Replay begin(Changelog changelog, Changelog.Bounds bounds) {
        Replay replay = new Replay(changelog, changelog.resumeFrom(bounds), bounds.end());
        TopicPartition partition = changelog.partition();
        tell(user -> user.onRestoreStart(partition, changelog.storeName(), replay.from, replay.to));
        if (replay.isDone()) {
            tell(user -> user.onRestoreEnd(partition, changelog.storeName(), 0));
        } else {
            replays.put(partition, replay);
            reassign().seek(partition, replay.from);
        }
        return replay;
    }

    /** Any thread may call this. */
    Map<MetricName, ? extends Metric> metrics() {
        return consumer == null ? Map.of() : consumer.metrics();
    }

    boolean isIdle() {
        return replays.isEmpty();
    }

    /**
     * Applies one poll, and says how many records it had.
     *
     * @throws OffsetOutOfRangeException if a changelog was cut under the replay, which then has to begin again
     */
    int advance(Duration wait) {
        if (consumer == null || replays.isEmpty()) {
            return 0;
        }
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(wait);
        for (Map.Entry<TopicPartition, OffsetAndMetadata> next :
                Intake.nextOffsets(polled, consumer).entrySet()) {
            Replay replay = replays.get(next.getKey());
            if (replay != null) {
                apply(replay, polled.records(next.getKey()), next.getValue().offset());
            }
        }
        if (replays.values().removeIf(Replay::isDone)) {
            reassign();
        }
        return polled.count();
    }

    /** Stops replays whose task is closing. */
    void cancel(List<Replay> cancelled) {
        for (Replay replay : cancelled) {
            Changelog changelog = replay.changelog;
            if (replays.remove(changelog.partition()) != null) {
                reassign();
                tell(user -> user.onRestoreSuspended(changelog.partition(), changelog.storeName(), replay.records));
            }
        }
    }

    @Override
    public void close() {
        Utils.closeQuietly(consumer, "the restore consumer");
    }

    private void apply(Replay replay, List<ConsumerRecord<byte[], byte[]>> records, long position) {
        Changelog changelog = replay.changelog;
        changelog.restore(records, position);
        replay.position = position;
        replay.records += records.size();
        if (!records.isEmpty()) {
            long last = records.get(records.size() - 1).offset();
            tell(user -> user.onBatchRestored(changelog.partition(), changelog.storeName(), last, records.size()));
        }
        if (replay.isDone()) {
            tell(user -> user.onRestoreEnd(changelog.partition(), changelog.storeName(), replay.records));
        }
    }

    private Consumer<byte[], byte[]> reassign() {
        if (consumer == null) {
            consumer = consumers.get();
        }
        consumer.assign(new ArrayList<>(replays.keySet()));
        return consumer;
    }

    private void tell(java.util.function.Consumer<StateRestoreListener> call) {
        try {
            if (listener != null) {
                call.accept(listener);
            }
        } catch (RuntimeException e) {
            throw new StreamsException("The StateRestoreListener failed.", e);
        }
    }
}
