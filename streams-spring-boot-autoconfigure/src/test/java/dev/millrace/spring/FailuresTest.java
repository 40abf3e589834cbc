package dev.millrace.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.broker.DevBroker;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.processor.StateRestoreListener;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.util.Assert;

/** The rows of the failure table in docs/operations.md. */
@ExtendWith(OutputCaptureExtension.class)
class FailuresTest {
    @TempDir
    Path state;

    private static java.util.function.Consumer<org.springframework.context.support.GenericApplicationContext>
            afterCount(ForeachAction<String, Long> action) {
        return context -> context.getBeanFactory().registerSingleton("afterCount", action);
    }

    private static List<Integer> livenessAndReadiness(Service service) {
        return List.of(
                service.get("/actuator/health/liveness").statusCode(),
                service.get("/actuator/health/readiness").statusCode());
    }

    @Test
    void waitsForAMissingSourceAndSinkTopic() {
        try (Service service = new Service(state).start(Service.Counting.class)) {
            assertThat(service.awaitHealth("DOWN")).contains(service.input);
            assertThat(livenessAndReadiness(service)).containsExactly(200, 503);

            service.createTopic(service.input);
            service.send(0, "anvil");
            Service.eventually(() -> assertThat(service.awaitHealth("DOWN")).contains(service.output));

            service.createTopic(service.output);
            service.awaitCounts(Map.of("anvil", 1L));
            service.awaitHealth("UP");
            assertThat(livenessAndReadiness(service)).containsExactly(200, 200);
        }
    }

    @EnableAutoConfiguration
    static class Renamed {
        @Bean
        Topology counts(StreamsBuilder builder, @Value("${spring.application.name}") String id) {
            builder.stream(id + "-in", Consumed.with(Serdes.String(), Serdes.Long()))
                    .groupByKey()
                    .count(Materialized.as("sums"))
                    .toStream()
                    .to(id + "-out");
            return builder.build();
        }
    }

    @Test
    void anEditThatWouldOrphanStateIsDownUntilItsLossIsAccepted() {
        Service service = new Service(state).withTopics();
        try (service) {
            service.start(Service.Counting.class, "spring.main.web-application-type=none")
                    .send(0, "anvil");
            service.awaitCounts(Map.of("anvil", 1L));
        }
        String reason;
        try (service) {
            reason = service.start(Renamed.class).awaitHealth("DOWN");
            assertThat(reason)
                    .contains("FailuresTest.java:", "Materialized.as(\"totals\")", "streams.guard.accept-loss");
            assertThat(livenessAndReadiness(service)).containsExactly(200, 503);
        }
        try (service) {
            service.start(
                            Renamed.class,
                            "spring.main.web-application-type=none",
                            "streams.guard.accept-loss=" + reason.replaceFirst("(?s).*=(edit-\\w+).*", "$1"))
                    .send(0, "rope");
            service.awaitCounts(Map.of("anvil", 1L, "rope", 1L));
        }
    }

    @Test
    void readinessNeedNotWait() {
        try (Service service =
                new Service(state).start(Service.Counting.class, "streams.health.gate-readiness=false")) {
            service.awaitHealth("DOWN");
            assertThat(livenessAndReadiness(service)).containsExactly(200, 200);
        }
    }

    @Test
    @Tag("long")
    void waitsOutAnOutageAndStaysReady(@TempDir Path data, CapturedOutput log) {
        DevBroker.Builder brokers = DevBroker.builder().dataDir(data);
        try (DevBroker first = brokers.start();
                Service service = new Service(state, first).withTopics().start(Service.Counting.class)) {
            service.awaitHealth("UP");
            first.close();
            assertThat(service.awaitHealth("DOWN")).contains(first.bootstrapServers());
            assertThat(livenessAndReadiness(service)).containsExactly(200, 200);

            try (DevBroker second = brokers.port(first.port()).start();
                    service) {
                service.send(0, "anvil");
                service.awaitCounts(Map.of("anvil", 1L));
                service.awaitHealth("UP");
            }
        }
    }

    @Test
    void aStepThatBlocksShowsItsStack() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (Service service = new Service(state)
                .withTopics()
                .start(
                        Service.Counting.class,
                        afterCount((key, count) -> released.join()),
                        "streams.health.stalled-after=2s")) {
            try {
                service.awaitHealth("UP");
                service.send(0, "anvil");
                assertThat(service.awaitHealth("DOWN")).contains("no progress", "FailuresTest.java:");
                assertThat(service.json("/actuator/streams").findPath("stack").toString())
                        .contains("CompletableFuture.join");
            } finally {
                released.complete(null);
            }
            service.awaitHealth("UP");
        }
    }

    @Test
    void aStepThatBlocksCannotHoldTheShutdown(CapturedOutput log) {
        CompletableFuture<Void> released = new CompletableFuture<>();
        Service service = new Service(state).withTopics();
        try (service) {
            service.start(
                    Service.Counting.class,
                    afterCount((key, count) -> released.join()),
                    "spring.main.web-application-type=none",
                    "streams.shutdown-timeout=200ms");
            service.send(0, "anvil");
            Service.eventually(
                    () -> assertThat(released.getNumberOfDependents()).isPositive());
            KafkaStreams engine = service.bean(StreamsInstances.class).get("counts");

            service.close();

            assertThat(log).contains("has not closed after 200 ms");
            released.complete(null);
            assertThat(engine.close(Duration.ofSeconds(30))).isTrue();
        } finally {
            released.complete(null);
        }
    }

    @Test
    @Tag("long")
    void aRebalanceThatDoesNotEndIsDown() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (Service stalled = new Service(state.resolve("stalled"))
                        .withTopics()
                        .start(Service.Counting.class, afterCount((key, count) -> released.join()));
                Service joining = stalled.peer(state.resolve("joining"))) {
            try {
                stalled.send(0, "anvil");
                Service.eventually(
                        () -> assertThat(released.getNumberOfDependents()).isPositive());
                joining.start(Service.Counting.class, "streams.health.stalled-after=2s");

                await().atMost(Duration.ofSeconds(90))
                        .untilAsserted(() -> assertThat(
                                        joining.get("/actuator/health/streams").body())
                                .contains("DOWN", "A rebalance has not ended"));
                assertThat(livenessAndReadiness(joining)).containsExactly(200, 503);
            } finally {
                released.complete(null);
            }
            joining.awaitHealth("UP");
            joining.awaitCounts(Map.of("anvil", 1L));
        }
    }

    @Test
    void aRestoreHoldsReadinessBack() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        StateRestoreListener slow = new StateRestoreListener() {
            @Override
            public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

            @Override
            public void onBatchRestored(TopicPartition partition, String store, long offset, long count) {
                released.join();
            }

            @Override
            public void onRestoreEnd(TopicPartition partition, String store, long total) {}
        };
        try (Service service = new Service(state)
                .withTopics()
                .start(Service.Counting.class, "spring.main.web-application-type=none")) {
            service.send(0, "anvil");
            service.awaitCounts(Map.of("anvil", 1L));
            service.close();
            try {
                service.start(
                        Service.Counting.class,
                        context -> context.registerBean(StateRestoreListener.class, () -> slow),
                        "spring.kafka.streams.cleanup.on-startup=true");
                Service.eventually(
                        () -> assertThat(released.getNumberOfDependents()).isPositive());
                service.awaitHealth("OUT_OF_SERVICE");
                assertThat(livenessAndReadiness(service)).containsExactly(200, 503);
            } finally {
                released.complete(null);
            }
            service.awaitHealth("UP");
            assertThat(livenessAndReadiness(service)).containsExactly(200, 200);
            assertThat(service.bean(MeterRegistry.class)
                            .get("streams.restores")
                            .timer()
                            .count())
                    .isPositive();
        }
    }

    @ParameterizedTest
    @CsvSource({"exactly-once,10MB", "exactly-once,0", "at-least-once,10MB", "at-least-once,0"})
    void aRecordThatIsCountedAndThenFailsFiveTimesCountsOnce(String guarantee, String cache) {
        AtomicInteger attempts = new AtomicInteger();
        ForeachAction<String, Long> flaky = (key, count) -> Assert.state(attempts.incrementAndGet() > 5, "Not yet");
        try (Service service = new Service(state)
                .withTopics()
                .start(
                        Service.Counting.class,
                        afterCount(flaky),
                        "spring.main.web-application-type=none",
                        "streams.guarantee=" + guarantee,
                        "spring.kafka.streams.state-store-cache-max-size=" + cache)) {
            service.send(0, "anvil");
            service.awaitCounts(Map.of("anvil", 1L));
            assertThat(attempts).hasValue(6);
            assertThat(service.bean(StreamsStores.class).keyValue("totals").get("anvil"))
                    .contains(1L);
        }
    }

    @Test
    void aBadRecordHoldsItsTaskAloneUntilAnOperatorSetsItAside(CapturedOutput log) {
        try (Service service = new Service(state)
                .withTopics()
                .start(Service.Counting.class, "management.endpoint.streams.access=unrestricted")) {
            service.send(1, "anvil", "top secret".getBytes(UTF_8));
            service.send(1, "anvil");
            assertThat(service.awaitHealth("DOWN"))
                    .contains(service.input + "-1 at offset 0", "SerializationException", "Service.java:");
            service.send(0, "rope");
            service.awaitCounts(Map.of("rope", 1L));
            assertThat(livenessAndReadiness(service)).containsExactly(200, 200);
            for (String path : List.of("health", "streams", "streams/counts", "streamsui/status")) {
                assertThat(service.get("/actuator/" + path).body())
                        .contains("SerializationException")
                        .doesNotContain("top secret");
            }

            assertThat(service.post("/actuator/streams/counts", "{\"action\": \"retry\", \"task\": \"0_1\"}")
                            .statusCode())
                    .isEqualTo(200);
            Service.eventually(() -> assertThat(
                            service.post("/actuator/streams/counts", "{\"action\": \"dead-letter\", \"task\": \"0_1\"}")
                                    .statusCode())
                    .isEqualTo(200));
            service.awaitCounts(Map.of("rope", 1L, "anvil", 1L));
            service.awaitHealth("UP");
            awaitDeadLetter(service, service.id + "-dead-letters");
            assertThat(log).containsOnlyOnce("failed in task 0_1").doesNotContain("top secret");
        }
    }

    @Test
    void theDeadLetterPolicyGoesOnAndCounts() {
        try (Service service = new Service(state).withTopics()) {
            service.start(
                    Service.Counting.class,
                    "streams.errors.policy=dead-letter",
                    "streams.errors.dead-letter-topic=" + service.id + "-bad",
                    "streams.errors.dead-letter-dropped=true");
            service.send(1, "anvil", "top secret".getBytes(UTF_8));
            service.send(1, null);
            service.send(1, "anvil");
            service.awaitCounts(Map.of("anvil", 1L));
            service.awaitHealth("UP");
            List<String> keys = new ArrayList<>();
            service.read(
                    service.id + "-bad",
                    letter -> keys.add(letter.key()),
                    () -> assertThat(keys).containsExactlyInAnyOrder("anvil", null));
            Service.eventually(
                    () -> assertThat(service.json("/actuator/metrics/streams.records.dropped?tag=reason:dead-lettered")
                                    .findPath("value")
                                    .asInt(0))
                            .isEqualTo(1));
        }
    }

    private static void awaitDeadLetter(Service service, String topic) {
        List<String> letters = new ArrayList<>();
        service.read(
                topic,
                letter -> letters.add(new String(letter.value(), UTF_8)),
                () -> assertThat(letters).containsExactly("top secret"));
    }

    @Test
    void stopBreaksLivenessAndShowsNoRecord(CapturedOutput log) {
        try (Service service =
                new Service(state).withTopics().start(Service.Counting.class, "streams.errors.policy=stop")) {
            service.send(1, "anvil", "top secret".getBytes(UTF_8));
            assertThat(service.awaitHealth("DOWN")).contains(service.input, "offset 0");
            Service.eventually(
                    () -> assertThat(service.get("/actuator/health/liveness").statusCode())
                            .isEqualTo(503));
            assertThat(service.json("/actuator/streams")
                            .at("/topologies/counts/state")
                            .asString(""))
                    .endsWith("ERROR");
            assertThat(service.get("/actuator/streams").body()
                            + service.get("/actuator/health").body()
                            + log)
                    .doesNotContain("top secret");
        }
    }
}
