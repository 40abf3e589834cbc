package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.broker.DevBroker;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Named;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A real service on loopback, with topics of its own on a broker that the tests share. */
final class Service implements AutoCloseable {
    private static final AtomicInteger IDS = new AtomicInteger();
    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static DevBroker shared;

    final String id;
    final String input;
    final String output;
    private final DevBroker broker;
    private final Path state;
    private ConfigurableApplicationContext context;

    /** Counts each key's records. */
    @EnableAutoConfiguration
    static class Counting {
        @Bean
        Topology counts(
                StreamsBuilder builder,
                @Value("${spring.application.name}") String id,
                ObjectProvider<ForeachAction<String, Long>> afterCount) {
            builder.<String, Long>stream(id + "-in", Consumed.with(Serdes.String(), Serdes.Long()))
                    .groupByKey()
                    .count(Materialized.as("totals"))
                    .toStream()
                    .peek(afterCount.getIfAvailable(() -> (key, count) -> {}), Named.as("after-count"))
                    .to(id + "-out");
            return builder.build();
        }
    }

    Service(Path state) {
        this(state, sharedBroker());
    }

    Service(Path state, DevBroker broker) {
        this(state, broker, "service" + IDS.incrementAndGet() + "x");
    }

    private Service(Path state, DevBroker broker, String id) {
        this.id = id;
        this.input = id + "-in";
        this.output = id + "-out";
        this.state = state;
        this.broker = broker;
    }

    private static synchronized DevBroker sharedBroker() {
        if (shared == null) {
            shared = DevBroker.start();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Another instance of the same application. */
    Service peer(Path state) {
        return new Service(state, broker, id);
    }

    Service withTopics() {
        createTopic(input);
        createTopic(output);
        return this;
    }

    void createTopic(String name) {
        broker.createTopic(name, 2);
    }

    Map<String, Object> properties() {
        return Map.of(
                "spring.application.name",
                id,
                "spring.kafka.bootstrap-servers",
                broker.bootstrapServers(),
                "streams.state.dir",
                state.toString(),
                "server.address",
                "127.0.0.1",
                "server.port",
                0,
                "spring.main.banner-mode",
                "off",
                "management.endpoints.web.exposure.include",
                "*",
                "management.endpoint.health.show-details",
                "always");
    }

    Service start(Class<?> beans, String... properties) {
        return start(beans, context -> {}, properties);
    }

    Service start(
            Class<?> beans,
            java.util.function.Consumer<org.springframework.context.support.GenericApplicationContext> more,
            String... properties) {
        ApplicationContextInitializer<org.springframework.context.support.GenericApplicationContext> initializer =
                more::accept;
        context = new SpringApplicationBuilder(beans)
                .properties(properties())
                .initializers(initializer)
                .run(Arrays.stream(properties).map(property -> "--" + property).toArray(String[]::new));
        return this;
    }

    ConfigurableApplicationContext context() {
        return context;
    }

    <T> T bean(Class<T> type) {
        return context.getBean(type);
    }

    static void eventually(org.awaitility.core.ThrowingRunnable assertion) {
        await().atMost(Duration.ofSeconds(45))
                .pollInterval(Duration.ofMillis(50))
                .untilAsserted(assertion);
    }

    static void awaitNoThreadOf(String application) {
        eventually(() -> assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(name -> name.contains(application) || name.equals("streams-watcher")));
    }

    /** Waits for this health, and gives its reason. */
    String awaitHealth(String status) {
        AtomicReference<JsonNode> health = new AtomicReference<>();
        eventually(() -> {
            health.set(json("/actuator/health/streams"));
            assertThat(health.get().get("status").asString()).as("%s", health).isEqualTo(status);
        });
        return health.get().findPath("reason").asString("");
    }

    void awaitRunning() {
        eventually(() -> assertThat(bean(StreamsInstances.class).all().values())
                .allMatch(streams -> streams.state() == KafkaStreams.State.RUNNING));
    }

    String url(String path) {
        Environment environment = context.getEnvironment();
        return "http://127.0.0.1:"
                + environment.getProperty(path.startsWith("/actuator") ? "local.management.port" : "local.server.port")
                + path;
    }

    HttpResponse<String> get(String path) {
        return call(HttpRequest.newBuilder(URI.create(url(path))));
    }

    HttpResponse<String> post(String path, String json) {
        return call(HttpRequest.newBuilder(URI.create(url(path)))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    static HttpResponse<String> call(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    JsonNode json(String path) {
        return JsonMapper.shared().readTree(get(path).body());
    }

    void send(int partition, String key) {
        send(partition, key, new byte[Long.BYTES]);
    }

    void send(int partition, String key, byte[] value) {
        send(List.of(new ProducerRecord<>(input, partition, key, value)));
    }

    void send(List<ProducerRecord<String, byte[]>> records) {
        try (KafkaProducer<String, byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", broker.bootstrapServers()),
                new StringSerializer(),
                new ByteArraySerializer())) {
            for (Future<?> sent : records.stream().map(producer::send).toList()) {
                sent.get();
            }
        } catch (InterruptedException | ExecutionException e) {
            throw new AssertionError(e);
        }
    }

    /** Waits until the committed output's last counts are these. */
    void awaitCounts(Map<String, Long> expected) {
        Map<String, Long> counts = new HashMap<>();
        read(
                output,
                record -> counts.put(
                        record.key(), java.nio.ByteBuffer.wrap(record.value()).getLong()),
                () -> assertThat(counts).isEqualTo(expected));
    }

    void read(String topic, java.util.function.Consumer<ConsumerRecord<String, byte[]>> each, Runnable until) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                broker.bootstrapServers(),
                "isolation.level",
                "read_committed",
                "auto.offset.reset",
                "earliest",
                "fetch.max.wait.ms",
                50);
        try (KafkaConsumer<String, byte[]> consumer =
                new KafkaConsumer<>(settings, new StringDeserializer(), new ByteArrayDeserializer())) {
            eventually(() -> {
                consumer.assign(consumer.partitionsFor(topic).stream()
                        .map(info -> new TopicPartition(topic, info.partition()))
                        .toList());
                assertThat(consumer.assignment()).isNotEmpty();
                consumer.poll(Duration.ofMillis(50)).forEach(each);
                until.run();
            });
        }
    }

    @Override
    public void close() {
        if (context != null) {
            context.close();
        }
    }
}
