package dev.millrace.verification.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.broker.DevBroker;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.verification.differential.millrace.Families;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Runs every stateful family on a real broker with several partitions. One instance takes the first half of the input,
 * and another, on an empty disk, the second. Their results must be those of one run in the test driver.
 */
@Timeout(180)
class TakeoverTest {
    private static final int PARTITIONS = 3;
    private static final int FAMILIES = 12;
    private static final int HALF = 400;
    private static final List<String> INPUTS = List.of("a", "a", "b", "c", "rows", "versions");
    private static DevBroker broker;

    @TempDir
    Path directory;

    private final List<Throwable> failures = new CopyOnWriteArrayList<>();

    enum Engine {
        MILLRACE,
        KAFKA_STREAMS
    }

    @BeforeAll
    static void startBroker() {
        broker = DevBroker.start();
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void millraceTakesOverFromKafkaStreams() throws Exception {
        run("takeover", Engine.KAFKA_STREAMS, Engine.MILLRACE, "at_least_once");
    }

    @Test
    void kafkaStreamsTakesBack() throws Exception {
        run(Families.HANDED_BACK, Engine.MILLRACE, Engine.KAFKA_STREAMS, "exactly_once_v2");
    }

    @ParameterizedTest
    @Tag("long")
    @CsvSource({
        "takeover-eos, KAFKA_STREAMS, MILLRACE, exactly_once_v2",
        "back-alo, MILLRACE, KAFKA_STREAMS, at_least_once",
        "move, MILLRACE, MILLRACE, exactly_once_v2"
    })
    void alsoUnderTheOtherGuaranteeAndWithinOneEngine(String id, Engine first, Engine second, String guarantee)
            throws Exception {
        run(id, first, second, guarantee);
    }

    @Test
    @Tag("long")
    void bothCreateTheSameTopicsAndShowTheSameMetrics() throws Exception {
        Traces theirs = tracesOf(Engine.KAFKA_STREAMS, "theirs");
        Traces ours = tracesOf(Engine.MILLRACE, "ours");

        assertThat(theirs.topics()).hasSizeGreaterThan(15);
        assertThat(ours.topics()).isEqualTo(theirs.topics());
        assertThat(theirs.metrics()).hasSizeGreaterThan(40);
        assertThat(ours.metrics()).containsAll(theirs.metricsThatAreKept());
    }

    private Traces tracesOf(Engine engine, String id) throws Exception {
        createTopics(id);
        send(input(id).subList(0, 50));
        AutoCloseable instance = start(engine, id, "at_least_once");
        try (instance;
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            eventually(() -> assertThat(committedInput(admin, id)).isEqualTo(44));
            eventually(() -> assertThat(Traces.of(admin, id).metrics())
                    .anyMatch(name -> name.startsWith("stream-state-metrics")));
            return Traces.of(admin, id);
        }
    }

    private static void createTopics(String id) {
        Stream.concat(INPUTS.stream(), Stream.of("global", "out"))
                .distinct()
                .forEach(topic -> broker.createTopic(id + "-" + topic, PARTITIONS));
    }

    private void run(String id, Engine first, Engine second, String guarantee) throws Exception {
        createTopics(id);
        List<ProducerRecord<String, String>> input = input(id);
        Map<String, String> expected = expected(id, input);
        assertThat(expected.keySet().stream()
                        .map(key -> key.substring(0, key.indexOf(':')))
                        .distinct())
                .hasSize(FAMILIES);

        List<ProducerRecord<String, String>> firstHalf = input.subList(0, HALF);
        send(firstHalf);
        AutoCloseable instance = start(first, id, guarantee);
        try (instance;
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            long tasksInput = firstHalf.stream()
                    .filter(record -> !record.topic().endsWith("-global"))
                    .count();
            eventually(() -> assertThat(committedInput(admin, id))
                    .as("after %s", failures)
                    .isEqualTo(tasksInput));
        }

        send(input.subList(HALF, input.size()));
        AutoCloseable successor = start(second, id, guarantee);
        try (successor;
                KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                        Map.<String, Object>of(
                                "bootstrap.servers",
                                broker.bootstrapServers(),
                                "isolation.level",
                                "read_committed",
                                "auto.offset.reset",
                                "earliest"),
                        new StringDeserializer(),
                        new StringDeserializer())) {
            consumer.assign(IntStream.range(0, PARTITIONS)
                    .mapToObj(partition -> new TopicPartition(id + "-out", partition))
                    .toList());
            Map<String, String> results = new TreeMap<>();
            eventually(() -> {
                consumer.poll(Duration.ofMillis(200))
                        .forEach(record -> results.compute(record.key(), (key, old) -> record.value()));
                assertThat(differences(expected, results))
                        .as("after %s", failures)
                        .isEmpty();
            });
        }
        assertThat(failures).isEmpty();
    }

    /** The global rows, then records with distinct times, and last some for every partition that close all windows. */
    private static List<ProducerRecord<String, String>> input(String id) {
        SplittableRandom random = new SplittableRandom(1);
        long start = System.currentTimeMillis() / 1_000 * 1_000 - 4 * Families.GRACE.toMillis();
        List<ProducerRecord<String, String>> records = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            records.add(new ProducerRecord<>(id + "-global", null, start, "k" + i, "g" + i));
        }
        for (int i = 1; i <= 2 * HALF; i++) {
            String topic = INPUTS.get(random.nextInt(INPUTS.size()));
            boolean deletes = (topic.equals("c") || topic.equals("rows")) && random.nextInt(8) == 0;
            records.add(new ProducerRecord<>(
                    id + "-" + topic, null, start + i, "k" + random.nextInt(12), deletes ? null : topic + i));
        }
        for (int i = 0; i < 20; i++) {
            records.add(new ProducerRecord<>(id + "-a", null, start + 2 * Families.GRACE.toMillis(), "z" + i, "last"));
        }
        return records;
    }

    private Map<String, String> expected(String id, List<ProducerRecord<String, String>> input) {
        Map<String, String> results = new TreeMap<>();
        try (TopologyTestDriver driver = new TopologyTestDriver(Families.topology(id), settings(id))) {
            input.forEach(record -> driver.createInputTopic(
                            record.topic(), new StringSerializer(), new StringSerializer())
                    .pipeInput(record.key(), record.value(), record.timestamp().longValue()));
            driver.createOutputTopic(id + "-out", new StringDeserializer(), new StringDeserializer())
                    .readKeyValuesToList()
                    .forEach(pair -> results.compute(pair.key, (key, old) -> pair.value));
        }
        return results;
    }

    private AutoCloseable start(Engine engine, String id, String guarantee) {
        Properties settings = settings(id);
        settings.put("processing.guarantee", guarantee);
        if (engine == Engine.MILLRACE) {
            return Families.start(id, settings, failures::add);
        }
        settings.put("commit.interval.ms", 100);
        // No record follows the last ones, so they must not find the wall clock's throttles shut.
        settings.put("__emit.interval.ms.kstreams.outer.join.spurious.results.fix__", 0L);
        settings.put("__emit.interval.ms.kstreams.windowed.aggregation__", 0L);
        return dev.millrace.verification.differential.kafka.Families.start(id, settings, failures::add);
    }

    private Properties settings(String id) {
        Properties settings = new Properties();
        settings.put("application.id", "app-" + id);
        settings.put("bootstrap.servers", broker.bootstrapServers());
        settings.put(
                "state.dir", directory.resolve(UUID.randomUUID().toString()).toString());
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        return settings;
    }

    private static void send(List<ProducerRecord<String, String>> records) throws Exception {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.<String, Object>of("bootstrap.servers", broker.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            for (Future<?> sent : records.stream().map(producer::send).toList()) {
                sent.get();
            }
        }
    }

    private static long committedInput(Admin admin, String id) throws Exception {
        return admin.listConsumerGroupOffsets("app-" + id).partitionsToOffsetAndMetadata().get().entrySet().stream()
                .filter(entry -> entry.getKey().topic().startsWith(id) && entry.getValue() != null)
                .mapToLong(entry -> entry.getValue().offset())
                .sum();
    }

    private static List<String> differences(Map<String, String> expected, Map<String, String> found) {
        return Stream.concat(expected.keySet().stream(), found.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(expected.get(key), found.get(key)))
                .map(key -> "%s is %s, not %s".formatted(key, found.get(key), expected.get(key)))
                .toList();
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(50))
                .atMost(Duration.ofSeconds(40))
                .untilAsserted(assertion);
    }
}
