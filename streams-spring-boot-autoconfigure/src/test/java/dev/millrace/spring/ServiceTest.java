package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertTimeout;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.errors.LogAndContinueExceptionHandler;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.event.EventListener;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@ExtendWith(OutputCaptureExtension.class)
class ServiceTest {
    @TempDir
    Path state;

    static class Listening implements KafkaStreams.StateListener {
        final List<Object> heard = new CopyOnWriteArrayList<>();

        @EventListener({StreamsStateChangedEvent.class, StreamsRebalancedEvent.class})
        void hear(Object event) {
            heard.add(event);
        }

        @Override
        public void onChange(KafkaStreams.State now, KafkaStreams.State before) {
            heard.add(now);
        }
    }

    @Test
    void runsTheTopologyAndShowsItsStatus(CapturedOutput log) {
        try (Service service = new Service(state).withTopics()) {
            int before = log.length();
            service.start(Service.Counting.class, context -> context.registerBean(Listening.class))
                    .awaitHealth("UP");
            assertThat(log.toString().substring(before)).doesNotContain(" WARN ", " ERROR ", "ConsumerConfig values");
            service.send(0, "anvil");
            service.send(0, "anvil");
            service.awaitCounts(Map.of("anvil", 2L));

            Service.eventually(() -> {
                JsonNode counts = service.json("/actuator/streams").at("/topologies/counts");
                assertThat(counts.propertyNames())
                        .containsExactlyInAnyOrder(
                                "applicationId",
                                "state",
                                "reason",
                                "guarantee",
                                "paused",
                                "threads",
                                "tasks",
                                "rebalances",
                                "instances");
                assertThat(counts.get("guarantee").asString()).isEqualTo("exactly_once_v2");
                assertThat(counts.at("/threads/0/tasks").toString()).isEqualTo("[\"0_0\",\"0_1\"]");
                assertThat(counts.at("/tasks/0/processed").asInt()).isEqualTo(2);
                assertThat(counts.at("/tasks/0/streamTime").asString()).endsWith("Z");
                assertThat(counts.at("/tasks/0/failure").isNull()).isTrue();
                assertThat(counts.at("/tasks/0/partitions/0"))
                        .isEqualTo(JsonMapper.shared()
                                .valueToTree(Map.of("topic", service.input, "partition", 0, "committed", 2, "lag", 0)));
                assertThat(counts.get("rebalances").findValues("gained").toString())
                        .contains("0_0", "0_1");
                assertThat(service.json("/actuator/metrics/streams.records.processed?tag=task:0_0")
                                .at("/measurements/0/value")
                                .asInt(-1))
                        .isEqualTo(2);
                assertThat(counts.at("/instances/0/active").toString()).isEqualTo("[\"0_0\",\"0_1\"]");
                MeterRegistry meters = service.bean(MeterRegistry.class);
                assertThat(meters.find("streams.rebalances").timer()).isNotNull();
                assertThat(meters.find("streams.commits").functionCounters()).anyMatch(commits -> commits.count() > 0);
                assertThat(meters.find("streams.state.heap.budget.bytes").gauges())
                        .anyMatch(budget -> budget.value() > 0);
                assertThat(meters.find("streams.state.native.budget.bytes").gauges())
                        .hasSize(1);
                assertThat(meters.getMeters())
                        .noneMatch(meter -> meter.getId().getName().startsWith("streams.kafka"));
            });
            assertThat(service.get("/actuator/health/readiness").statusCode()).isEqualTo(200);
            assertThat(service.bean(Listening.class).heard)
                    .contains(
                            KafkaStreams.State.RUNNING,
                            new StreamsStateChangedEvent(
                                    "counts", KafkaStreams.State.RUNNING, KafkaStreams.State.REBALANCING))
                    .hasAtLeastOneElementOfType(StreamsRebalancedEvent.class);
        }
    }

    @Test
    void theDetailShowsOriginsAndNoSecret(CapturedOutput log) {
        try (Service service = new Service(state).withTopics()) {
            service.start(
                            Service.Counting.class,
                            "streams.threads=2",
                            "streams.serdes.stores.totals.value=long",
                            "management.endpoint.env.show-values=always",
                            "management.endpoint.configprops.show-values=always",
                            "streams.properties.basic.auth.user.info=me:hunter2",
                            "streams.properties.schema.registry.url=https://me:hunter2@registry.invalid",
                            "spring.kafka.properties.sasl.jaas.config=Module required password=\"hunter2\";",
                            "spring.kafka.ssl.key-password=hunter2")
                    .awaitHealth("UP");

            JsonNode detail = service.json("/actuator/streams/counts");
            assertThat(detail.get("state").asString()).isNotEmpty();
            assertThat(detail.get("description").asString()).contains("Processor: after-count");
            assertThat(detail.get("mermaid").asString()).startsWith("flowchart").contains("[(\"totals\")]");
            assertThat(detail.at("/configuration/num.stream.threads/value").asString())
                    .isEqualTo("2");
            assertThat(detail.at("/configuration/num.stream.threads/origin").asString())
                    .startsWith("streams.threads");
            assertThat(detail.at("/configuration/streams.serdes.stores.totals.value/value")
                            .asString())
                    .isEqualTo("long");
            assertThat(detail.at("/configuration/poll.ms/origin").asString()).isEqualTo("default");
            for (String path : List.of("streams/counts", "env", "configprops")) {
                assertThat(service.get("/actuator/" + path).body())
                        .as(path)
                        .contains("sasl.jaas.config")
                        .doesNotContain("hunter2");
            }
            assertThat(log).doesNotContain("hunter2");
            assertThat(service.get("/actuator/streams/nothing").statusCode()).isEqualTo(404);
            assertThat(service.post("/actuator/streams/counts", "{\"action\": \"pause\"}")
                            .statusCode())
                    .isEqualTo(405);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void worksOnAManagementPort(String web) {
        try (Service service = new Service(state).withTopics()) {
            service.start(
                            Service.Counting.class,
                            "spring.main.web-application-type=" + web,
                            "management.server.port=0",
                            "management.server.address=127.0.0.1")
                    .awaitHealth("UP");
            assertThat(service.json("/actuator/streams").at("/topologies/counts/tasks"))
                    .hasSize(2);
            assertThat(service.get("/actuator/streamsui")
                            .headers()
                            .firstValue("Content-Type")
                            .orElseThrow())
                    .startsWith("text/html");
            assertThat(service.json("/actuator/streamsui/status")
                            .at("/counts/health")
                            .asString())
                    .isEqualTo("UP");
        }
    }

    @Test
    void restartsWithoutAWebServerAndLeavesNoThreadOrLock() {
        Service service = new Service(state).withTopics();
        for (long run = 1; run <= 3; run++) {
            try (service) {
                service.start(Service.Counting.class, "spring.main.web-application-type=none");
                service.awaitRunning();
                service.context().stop();
                service.context().start();
                // A member that stayed in the group would hold the next one up for a whole session.
                assertTimeout(Duration.ofSeconds(5), service::awaitRunning);
                service.send(0, "anvil");
                service.awaitCounts(Map.of("anvil", run));
            }
        }
        Service.awaitNoThreadOf(service.id);
    }

    @Test
    void metersAndThreadsLeaveWithTheirTasks() {
        moveTasks(2);
    }

    @Test
    @Tag("long")
    void aHundredTaskMovesLeaveNothingBehind() {
        moveTasks(100);
    }

    /** A second instance joins and leaves, which moves one of two tasks there and back. */
    private void moveTasks(int moves) {
        try (Service service = new Service(state.resolve("first"))
                .withTopics()
                .start(Service.Counting.class, "spring.main.web-application-type=none")) {
            MeterRegistry registry = service.bean(MeterRegistry.class);
            Supplier<List<Object>> held = () -> Stream.<Object>concat(
                            registry.getMeters().stream()
                                    .map(Meter::getId)
                                    .filter(id ->
                                            id.getName().startsWith("streams.") && id.getType() != Meter.Type.TIMER),
                            Thread.getAllStackTraces().keySet().stream()
                                    .map(Thread::getName)
                                    .filter(name -> name.contains(service.id)))
                    .toList();
            service.send(0, "anvil");
            service.send(1, "rope");
            service.awaitCounts(Map.of("anvil", 1L, "rope", 1L));
            Service.eventually(
                    () -> assertThat(registry.find("streams.lag").meters()).hasSize(2));
            List<Object> before = held.get();
            for (int move = 0; move < moves; move += 2) {
                try (Service second = service.peer(state.resolve("second"))
                        .start(Service.Counting.class, "spring.main.web-application-type=none")) {
                    Service.eventually(() ->
                            assertThat(registry.find("streams.lag").meters()).hasSize(1));
                }
                Service.eventually(() -> assertThat(held.get()).containsExactlyInAnyOrderElementsOf(before));
            }
        }
    }

    @Test
    void anOperatorPausesResumesAndAddsThreads() {
        try (Service service = new Service(state)
                .withTopics()
                .start(
                        Service.Counting.class,
                        "management.endpoint.streams.access=unrestricted",
                        "streams.metrics.clients=true")) {
            service.awaitHealth("UP");
            assertThat(service.post("/actuator/streams/counts", "{\"action\": \"pause\"}")
                            .body())
                    .contains("\"paused\":true");
            service.send(0, "anvil");
            await().during(Duration.ofSeconds(1))
                    .until(() -> service.json("/actuator/streams")
                                    .findPath("processed")
                                    .asInt()
                            == 0);
            service.post("/actuator/streams/counts", "{\"action\": \"resume\"}");
            service.awaitCounts(Map.of("anvil", 1L));

            for (int count : new int[] {2, 1}) {
                service.post("/actuator/streams/counts", "{\"action\": \"threads\", \"count\": %d}".formatted(count));
                Service.eventually(
                        () -> assertThat(service.json("/actuator/streams").findPath("threads"))
                                .hasSize(count)
                                .allMatch(thread -> thread.get("tasks").size() == 2 / count));
            }
            for (String bad : List.of(
                    "{\"action\": \"threads\", \"count\": 0}",
                    "{\"action\": \"explode\"}",
                    "{\"action\": \"retry\", \"task\": \"0_0\"}",
                    "{}")) {
                assertThat(service.post("/actuator/streams/counts", bad).statusCode())
                        .as(bad)
                        .isEqualTo(400);
            }
            assertThat(service.bean(MeterRegistry.class)
                            .find("streams.kafka.producer.record.send.total")
                            .meters())
                    .isNotEmpty();
        }
    }

    @Test
    void theEndpointsAnswerBeforeTheStartAndAfterTheStop() {
        try (Service service = new Service(state)
                .withTopics()
                .start(Service.Counting.class, "spring.kafka.streams.auto-startup=false")) {
            assertShowsState(service, "CREATED");
            service.bean(StreamsInstances.class).start();
            service.awaitHealth("UP");
            service.bean(StreamsInstances.class).stop();
            assertShowsState(service, "NOT_RUNNING");
        }
    }

    private static void assertShowsState(Service service, String state) {
        for (String path : List.of("health/streams", "streams", "streams/counts", "streamsui/status")) {
            assertThat(service.get("/actuator/" + path).body()).as(path).contains("\"state\":\"" + state + "\"");
        }
    }

    @Test
    void aHandlerBeanIsAsked() {
        try (Service service = new Service(state).withTopics()) {
            service.start(
                    Service.Counting.class,
                    context -> context.registerBean(LogAndContinueExceptionHandler.class),
                    "spring.main.web-application-type=none");
            service.send(0, "anvil", new byte[3]);
            service.send(0, "anvil");
            service.awaitCounts(Map.of("anvil", 1L));
        }
    }

    @Test
    void latencyRunsFromARecordsTimestampToItsCommit() {
        try (Service service = new Service(state).withTopics()) {
            long before = System.currentTimeMillis();
            service.send(0, "anvil");
            long sent = System.currentTimeMillis();
            service.start(
                    Service.Counting.class,
                    "spring.main.web-application-type=none",
                    "spring.kafka.streams.auto-startup=false");
            long started = System.currentTimeMillis();
            service.bean(StreamsInstances.class).start();

            MeterRegistry meters = service.bean(MeterRegistry.class);
            Service.eventually(() -> assertThat(
                            meters.find("streams.latency.millis").gauges())
                    .extracting(Gauge::value)
                    .satisfiesExactlyInAnyOrder(
                            idle -> assertThat(idle).isNaN(),
                            millis -> assertThat(millis)
                                    .isBetween((double) started - sent, (double) System.currentTimeMillis() - before)));
        }
    }
}
