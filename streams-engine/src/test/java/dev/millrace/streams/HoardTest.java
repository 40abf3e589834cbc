package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.internal.state.Child;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What operators and the error policy hold back stays within the heap budget. */
@Timeout(900)
class HoardTest extends OnBroker {
    private static final List<String> SMALL_HEAP = List.of("-Xmx64m", "-XX:+UseG1GC", "-XX:+ExitOnOutOfMemoryError");

    @Test
    void waitingRecordsManyTimesTheBudgetAllLeaveInOrder() throws Exception {
        Hoard.waitingRecords(settings(), 10_000, 1 << 20);
    }

    /** Four stores, each with 500,000 keys and values of 350 bytes. */
    @Test
    @Tag("long")
    void waitingRecordsTenTimesTheHeapAllLeaveInOrder() throws Exception {
        inASmallHeap("waiting");
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"stop", "retry", "dead-letter"})
    void oneRecordCanYieldAMillion(String policy) throws Exception {
        cluster.send(new ProducerRecord<>(cluster.in, 0, "key", policy.equals("stop") ? "good" : "fails once"));
        cluster.send(new ProducerRecord<>(cluster.in, 0, "key", "good"));
        inASmallHeap(policy);

        assertThat(committedOutput()).isEqualTo((policy.equals("dead-letter") ? 1L : 2L) * Hoard.FAN_OUT);
    }

    private void inASmallHeap(String what) throws Exception {
        Child.run(
                List.of(),
                SMALL_HEAP,
                Hoard.class,
                what,
                Cluster.BROKER.bootstrapServers(),
                cluster.id,
                settings().directory());
    }

    private Hoard.Place settings() {
        Cluster.BROKER.createTopic(cluster.in + "-other", 2);
        return new Hoard.Place(Cluster.BROKER.bootstrapServers(), cluster.id, directory.toString());
    }

    private long committedOutput() {
        List<TopicPartition> partitions =
                List.of(new TopicPartition(cluster.out, 0), new TopicPartition(cluster.out, 1));
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        Cluster.BROKER.bootstrapServers(),
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "max.poll.records",
                        10_000),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.assign(partitions);
            long count = 0;
            while (consumer.endOffsets(partitions).entrySet().stream()
                    .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                count += consumer.poll(Duration.ofMillis(100)).count();
            }
            return count;
        }
    }
}
