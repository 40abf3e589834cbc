package dev.millrace.verification.faults;

import static org.awaitility.Awaitility.await;

import dev.millrace.broker.DevBroker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.LongDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The topics of one word count, which gets the same word over and over, and emits every count. */
record Words(DevBroker broker, String application, Path directory) {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    Words {
        broker.createTopic("in." + application, 1);
        broker.createTopic("out." + application, 1);
    }

    String input() {
        return "in." + application;
    }

    String output() {
        return "out." + application;
    }

    Properties settings(Map<String, ?> more) {
        Properties settings = new Properties();
        settings.put("application.id", application);
        settings.put("bootstrap.servers", broker.bootstrapServers());
        settings.put("state.dir", directory.toString());
        settings.put("statestore.cache.max.bytes", 0);
        settings.putAll(more);
        return settings;
    }

    void send(int times) throws ExecutionException, InterruptedException {
        try (Producer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            for (int i = 0; i < times; i++) {
                producer.send(new ProducerRecord<>(input(), "word")).get();
            }
        }
    }

    /** Reads the committed counts from the start, until there are this many. */
    List<Long> awaitCounts(int size) {
        List<Long> counts = new ArrayList<>();
        try (Consumer<String, Long> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers", broker.bootstrapServers(),
                        "isolation.level", "read_committed",
                        "auto.offset.reset", "earliest",
                        "fetch.max.wait.ms", "50"),
                new StringDeserializer(),
                new LongDeserializer())) {
            consumer.assign(List.of(new TopicPartition(output(), 0)));
            return await().pollInSameThread()
                    .atMost(PATIENCE)
                    .until(
                            () -> {
                                consumer.poll(Duration.ofMillis(50)).forEach(count -> counts.add(count.value()));
                                return counts;
                            },
                            read -> read.size() >= size);
        }
    }
}
