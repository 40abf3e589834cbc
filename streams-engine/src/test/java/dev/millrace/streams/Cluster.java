package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.broker.DevBroker;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import dev.millrace.streams.kstream.Materialized;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** One test's application and topics, on a broker that all tests of the JVM share. */
final class Cluster implements AutoCloseable {
    static final DevBroker BROKER = DevBroker.start();
    static final Admin ADMIN = Admin.create(Map.of("bootstrap.servers", BROKER.bootstrapServers()));
    static final Duration PATIENCE = Duration.ofSeconds(40);

    private static final AtomicInteger NUMBERS = new AtomicInteger();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(BROKER::close));
    }

    final String id = "app" + NUMBERS.incrementAndGet();
    final String in = "in-" + id;
    final String out = "out-" + id;
    final Properties settings = new Properties();
    final List<Throwable> failures = new CopyOnWriteArrayList<>();
    private final List<KafkaStreams> instances = new ArrayList<>();
    private final Producer<String, String> producer = new KafkaProducer<>(
            Map.of("bootstrap.servers", BROKER.bootstrapServers()), new StringSerializer(), new StringSerializer());

    Cluster(Path stateDirectory, int partitions) {
        BROKER.createTopic(in, partitions);
        BROKER.createTopic(out, partitions);
        settings.put("application.id", id);
        settings.put("bootstrap.servers", BROKER.bootstrapServers());
        settings.put("state.dir", stateDirectory.toString());
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
    }

    static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(20))
                .ignoreException(InvalidStateStoreException.class)
                .atMost(PATIENCE)
                .untilAsserted(assertion);
    }

    /** Counts the input by key into the store "counts", and writes each count to the output as text. */
    Topology counting() {
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(in)
                .groupByKey()
                .count(Materialized.as("counts"))
                .toStream()
                .mapValues(count -> count.toString())
                .to(out);
        return builder.build();
    }

    KafkaStreams create(Topology topology) {
        KafkaStreams streams = new KafkaStreams(topology, settings);
        streams.setUncaughtExceptionHandler(failure -> {
            failures.add(failure);
            return StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        instances.add(streams);
        return streams;
    }

    KafkaStreams start(Topology topology) {
        KafkaStreams streams = create(topology);
        streams.start();
        return streams;
    }

    KafkaStreams running(Topology topology) {
        return awaitState(start(topology), KafkaStreams.State.RUNNING);
    }

    KafkaStreams awaitState(KafkaStreams streams, KafkaStreams.State state) {
        eventually(() -> assertThat(streams.state()).as("after %s", failures).isEqualTo(state));
        return streams;
    }

    Throwable failureOf(Topology topology) {
        awaitState(start(topology), KafkaStreams.State.ERROR);
        return failures.remove(0);
    }

    void send(String key, String value) {
        send(new ProducerRecord<>(in, key, value));
    }

    void send(ProducerRecord<String, String> record) {
        assertThat(producer.send(record)).succeedsWithin(PATIENCE);
    }

    /** Sends one record for each of so many keys. */
    void sendKeys(int keys) {
        List<Future<?>> sends = new ArrayList<>();
        for (int i = 0; i < keys; i++) {
            sends.add(producer.send(new ProducerRecord<>(in, "key" + i, "value")));
        }
        assertThat(sends.get(keys - 1)).succeedsWithin(PATIENCE);
        producer.flush();
    }

    /** Reads the topic's committed records from its start, until they satisfy the assertion. */
    void expect(String topic, java.util.function.Consumer<List<ConsumerRecord<String, String>>> assertion) {
        try (Consumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        BROKER.bootstrapServers(),
                        "isolation.level",
                        "read_committed",
                        "auto.offset.reset",
                        "earliest",
                        "fetch.max.wait.ms",
                        50),
                new StringDeserializer(),
                new StringDeserializer())) {
            eventually(() -> assertThat(consumer.partitionsFor(topic)).isNotEmpty());
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(part -> new TopicPartition(topic, part.partition()))
                    .toList());
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            eventually(() -> {
                ConsumerRecords<String, String> polled;
                do {
                    polled = consumer.poll(Duration.ofMillis(100));
                    polled.forEach(records::add);
                } while (!polled.isEmpty());
                assertion.accept(records);
            });
        }
    }

    void expectValues(String... values) {
        expect(
                out,
                records -> assertThat(records)
                        .as("after %s", failures)
                        .extracting(ConsumerRecord::value)
                        .containsExactly(values));
    }

    /** Waits until the last output of each of the keys that {@link #sendKeys} sends is this count. */
    void expectCounts(int keys, int count) {
        expect(out, records -> {
            Map<String, String> last = new HashMap<>();
            records.forEach(record -> last.put(record.key(), record.value()));
            assertThat(last.size()).as("after %s", failures).isEqualTo(keys);
            assertThat(Set.copyOf(last.values())).containsExactly(Integer.toString(count));
        });
    }

    @Override
    public void close() {
        instances.forEach(KafkaStreams::close);
        producer.close();
    }
}
