package dev.millrace.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.broker.DevBroker;
import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.processor.StateRestoreListener;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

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

    @Test
    void stopBreaksLivenessAndShowsNoRecord(CapturedOutput log) {
        try (Service service = new Service(state).withTopics().start(Service.Counting.class)) {
            service.send(1, "anvil", "top secret".getBytes(UTF_8));
            assertThat(service.awaitHealth("DOWN")).contains(service.input, "offset 0");
            Service.eventually(
                    () -> assertThat(service.get("/actuator/health/liveness").statusCode())
                            .isEqualTo(503));
            assertThat(service.get("/actuator/streams").body()
                            + service.get("/actuator/health").body()
                            + log)
                    .doesNotContain("top secret");
        }
    }
}
