package dev.millrace.streams.internal.runtime;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Replays changelogs into stores, a few polls at a time, between the turns of the tasks that run. A replay ends by
 * position, since a changelog may be empty or end in a marker. Standbys wait while a task is restored in order to run.
 */
final class Restorer implements AutoCloseable {
    private static final int POLLS_A_TURN = 8;
    private static final long TURN_MS = 25;

    private final Supplier<Consumer<byte[], byte[]>> consumers;
    private final Time time;
    private final Set<Replay> replays = new LinkedHashSet<>();
    private Map<TopicPartition, Replay> reading = Map.of();

    /** Made when there first is something to replay. */
    private volatile @Nullable Consumer<byte[], byte[]> consumer;

    Restorer(Supplier<Consumer<byte[], byte[]>> consumers, Time time) {
        this.consumers = consumers;
        this.time = time;
    }

    void begin(Replay replay) {
        replay.begin();
        if (replay.standby || !replay.isDone()) {
            replays.add(replay);
        }
    }

    /** Any thread may call this. */
    Map<MetricName, ? extends Metric> metrics() {
        return consumer == null ? Map.of() : consumer.metrics();
    }

    /** Whether no replay is known to be behind. */
    boolean isIdle() {
        return replays.stream().allMatch(replay -> replay.isDone() || replay.isBroken());
    }

    /**
     * Takes a turn, and says how many records it had.
     *
     * @param wait how long to wait for records if some are known to be missing
     */
    int advance(Duration wait) {
        if (replays.isEmpty() && reading.isEmpty()) {
            return 0;
        }
        long deadline = time.milliseconds() + TURN_MS;
        int records = 0;
        for (int polls = 0; polls < POLLS_A_TURN && time.milliseconds() < deadline; polls++) {
            int polled = poll(polls > 0 || isIdle() ? Duration.ZERO : wait);
            if (polled == 0) {
                break;
            }
            records += polled;
        }
        return records;
    }

    /** Stops replays whose task closes or is promoted. */
    void cancel(List<Replay> cancelled, boolean promoted) {
        cancelled.stream().filter(replays::remove).toList().forEach(replay -> replay.cancelled(promoted));
    }

    @Override
    public void close() {
        Utils.closeQuietly(consumer, "the restore consumer");
    }

    private int poll(Duration wait) {
        reassign();
        if (consumer == null || reading.isEmpty()) {
            return 0;
        }
        try {
            ConsumerRecords<byte[], byte[]> polled = consumer.poll(wait);
            apply(polled, Intake.nextOffsets(polled, consumer));
            return polled.count();
        } catch (OffsetOutOfRangeException cut) {
            cut.partitions().stream().map(reading::get).filter(Objects::nonNull).forEach(Replay::breakOff);
            return 0;
        } catch (RuntimeException e) {
            // The consumer may be ahead of what was applied.
            reading = Map.of();
            throw e;
        } finally {
            replays.removeIf(replay -> !replay.standby && replay.isDone());
        }
    }

    private void apply(ConsumerRecords<byte[], byte[]> polled, Map<TopicPartition, OffsetAndMetadata> next) {
        next.forEach((partition, offset) -> {
            Replay replay = reading.get(partition);
            if (replay != null) {
                replay.apply(polled.records(partition), offset.offset(), time.milliseconds());
            }
        });
        // What lay beyond the end of an input was dropped, so its standby has to seek before it reads on.
        reassign();
    }

    private void reassign() {
        boolean urgent = replays.stream().anyMatch(replay -> !replay.standby);
        Map<TopicPartition, Replay> wanted = new HashMap<>();
        for (Replay replay : replays) {
            if (replay.wantsRecords() && replay.standby != urgent) {
                wanted.put(replay.partition(), replay);
            }
        }
        if (wanted.equals(reading)) {
            return;
        }
        if (consumer == null) {
            consumer = consumers.get();
        }
        consumer.assign(new ArrayList<>(wanted.keySet()));
        for (Replay replay : wanted.values()) {
            if (reading.get(replay.partition()) != replay) {
                consumer.seek(replay.partition(), replay.position());
            }
        }
        reading = wanted;
    }
}
