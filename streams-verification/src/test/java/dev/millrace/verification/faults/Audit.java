package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Follows the input and the committed output, and compares the two. */
final class Audit implements AutoCloseable {
    private final Consumer<String, String> consumer;
    private final List<TopicPartition> partitions = new ArrayList<>();
    private final Set<String> sent = new HashSet<>();
    private final Set<String> copied = new HashSet<>();
    private final Map<String, Long> expected = new HashMap<>();
    private final Map<String, Long> counted = new HashMap<>();

    Audit(String servers, int partitionCount) {
        consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        servers,
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest"),
                new StringDeserializer(),
                new StringDeserializer());
        for (String topic : List.of("input", "copies", "counts")) {
            IntStream.range(0, partitionCount)
                    .forEach(partition -> partitions.add(new TopicPartition(topic, partition)));
        }
        consumer.assign(partitions);
    }

    /** Reads until the output has caught up with the input, which must have stopped and grown since the last call. */
    void assertExact(String after) {
        int sentBefore = sent.size();
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(90);
        while (System.nanoTime() < deadline) {
            ConsumerRecords<String, String> polled = consumer.poll(Duration.ofMillis(500));
            polled.forEach(record -> take(record, after));
            if (polled.isEmpty() && sent.equals(copied) && expected.equals(counted) && isAtEnd()) {
                break;
            }
        }
        assertThat(sent.size()).isGreaterThan(sentBefore);
        assertThat(copied.size()).as("records copied after %s", after).isEqualTo(sent.size());
        assertThat(expected.keySet().stream()
                        .filter(key -> !expected.get(key).equals(counted.get(key)))
                        .limit(5)
                        .map(key -> key + ": " + counted.get(key) + " for " + expected.get(key)))
                .as("wrong counts after %s", after)
                .isEmpty();
        assertThat(counted.size()).isEqualTo(expected.size());
    }

    @Override
    public void close() {
        consumer.close();
    }

    private boolean isAtEnd() {
        return consumer.endOffsets(partitions).entrySet().stream()
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
    }

    private void take(ConsumerRecord<String, String> record, String after) {
        switch (record.topic()) {
            case "input" -> {
                sent.add(record.key());
                expected.merge(record.value(), 1L, Long::sum);
                expected.merge(record.value() + "@" + record.timestamp() / 60_000 * 60_000, 1L, Long::sum);
            }
            case "copies" ->
                assertThat(copied.add(record.key()))
                        .as("%s is copied once after %s", record.key(), after)
                        .isTrue();
            default -> {
                long count = Long.parseLong(record.value());
                assertThat(count)
                        .as("%s only grows after %s", record.key(), after)
                        .isGreaterThan(counted.getOrDefault(record.key(), 0L));
                counted.put(record.key(), count);
            }
        }
    }
}
