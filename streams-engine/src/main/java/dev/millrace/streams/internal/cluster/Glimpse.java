package dev.millrace.streams.internal.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.OffsetNotAvailableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.utils.Time;

/** Reads a stretch of a topic with a consumer of its own, which lasts for that one call. */
final class Glimpse {
    private static final Duration POLL = Duration.ofMillis(20);

    private final Supplier<Consumer<byte[], byte[]>> consumers;
    private final Time time;

    Glimpse(Supplier<Consumer<byte[], byte[]>> consumers, Time time) {
        this.consumers = consumers;
        this.time = time;
    }

    /**
     * Shows the committed records between the offsets to the reader, for as long as it asks for more.
     *
     * @return whether it read to the end
     * @throws TimeoutException if nothing comes for some seconds
     */
    boolean read(
            Map<TopicPartition, Long> from,
            Map<TopicPartition, Long> to,
            Predicate<ConsumerRecord<byte[], byte[]>> reader) {
        Map<TopicPartition, Long> open = new HashMap<>(to);
        open.entrySet().removeIf(end -> end.getValue() <= from.getOrDefault(end.getKey(), 0L));
        if (open.isEmpty()) {
            return true;
        }
        Consumer<byte[], byte[]> consumer = consumers.get();
        try {
            consumer.assign(List.copyOf(open.keySet()));
            open.keySet().forEach(partition -> consumer.seek(partition, from.getOrDefault(partition, 0L)));
            for (long heardMs = time.milliseconds(); !open.isEmpty(); ) {
                ConsumerRecords<byte[], byte[]> polled = consumer.poll(POLL);
                for (ConsumerRecord<byte[], byte[]> record : polled) {
                    if (!reader.test(record)) {
                        return false;
                    }
                }
                if (!polled.isEmpty()) {
                    heardMs = time.milliseconds();
                } else if (time.milliseconds() - heardMs > Brokers.TIMEOUT_MS) {
                    throw new TimeoutException("No records came from " + open.keySet() + ".");
                }
                open.entrySet().removeIf(end -> consumer.position(end.getKey()) >= end.getValue());
            }
            return true;
        } catch (OffsetOutOfRangeException purged) {
            throw new OffsetNotAvailableException("Records were purged while they were read.");
        } finally {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
