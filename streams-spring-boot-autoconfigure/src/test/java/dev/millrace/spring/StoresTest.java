package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.millrace.spring.watch.Watcher;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.kstream.GlobalKTable;
import dev.millrace.streams.kstream.Materialized;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

class StoresTest {
    @TempDir
    Path state;

    @RestController
    @Import(Service.Counting.class)
    static class Totals {
        final CompletableFuture<Void> entered = new CompletableFuture<>();
        final CompletableFuture<Void> released = new CompletableFuture<>();

        @Autowired
        StreamsStores stores;

        @GetMapping("/totals/{key}")
        ResponseEntity<Long> total(@PathVariable String key, @RequestParam(defaultValue = "false") boolean slow) {
            if (slow) {
                entered.complete(null);
                released.join();
            }
            return ResponseEntity.of(stores.<String, Long>keyValue("totals").get(key));
        }
    }

    @EnableAutoConfiguration
    static class Global {
        @Bean
        GlobalKTable<String, Long> prices(StreamsBuilder builder, @Value("${spring.application.name}") String id) {
            return builder.globalTable(id + "-in", Materialized.as("prices"));
        }
    }

    @Test
    void aGlobalStoreIsReadWhole() {
        try (Service service = new Service(state).withTopics()) {
            service.send(0, "rope");
            service.send(1, "anvil");
            service.start(
                            Global.class,
                            "streams.serdes.key=string",
                            "streams.serdes.stores.prices.value=long",
                            "streams.serdes.value=long")
                    .awaitHealth("UP");

            StreamsStores.KeyValues<String, Long> prices =
                    service.bean(StreamsStores.class).keyValue("prices");
            assertThat(prices.range(null, null, 10))
                    .extracting(price -> price.key)
                    .containsExactly("anvil", "rope");
            assertThat(prices.get("magnet")).isEmpty();
            assertThatIllegalArgumentException()
                    .isThrownBy(() ->
                            service.bean(StreamsStores.class).session("prices").fetch("rope"))
                    .withMessageContaining("another kind");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void aStoreThatCannotAnswerGives503(String web) {
        try (Service service = new Service(state)
                .start(Totals.class, "streams.queries.wait=100ms", "spring.main.web-application-type=" + web)) {
            HttpResponse<String> early = service.get("/totals/anvil");
            assertThat(early.statusCode()).isEqualTo(503);
            assertThat(early.headers().firstValue("Retry-After")).contains("1");
            assertThat(service.post("/_streams/query", "{}").statusCode())
                    .as("with no secret set")
                    .isEqualTo(403);
        }
    }

    @Test
    void aKeyOnAnotherInstanceIsAnErrorThatNamesItsOwner() {
        try (Service first = new Service(state.resolve("first"))
                        .withTopics()
                        .start(Totals.class, "streams.queries.wait=30s");
                Service second = first.peer(state.resolve("second"))) {
            assertThat(first.get("/totals/anvil").statusCode())
                    .as("a miss, after waiting for the assignment")
                    .isEqualTo(404);
            first.send(0, "anvil");
            second.start(Totals.class);

            Service.eventually(() -> {
                List<Service> byAnswer = Stream.of(first, second)
                        .sorted(Comparator.comparing(
                                service -> service.get("/totals/anvil").statusCode()))
                        .toList();
                String owner = byAnswer.get(0).url("").replace("http://", "");
                assertThat(byAnswer.get(0).get("/totals/anvil").body()).isEqualTo("1");
                assertThat(byAnswer.get(1).get("/totals/anvil"))
                        .returns(503, HttpResponse::statusCode)
                        .extracting(HttpResponse::body)
                        .asString()
                        .contains(owner);
                assertThat(first.json("/actuator/streams")
                                .at("/topologies/counts/instances")
                                .findValuesAsString("host"))
                        .hasSize(2)
                        .contains(owner);
            });
        }
    }

    @Test
    void aRequestInFlightAtShutdownCanStillReadItsStore() {
        try (Service service = new Service(state).withTopics().start(Totals.class)) {
            service.send(1, "anvil");
            service.awaitCounts(Map.of("anvil", 1L));
            Totals totals = service.bean(Totals.class);
            KafkaStreams engine = service.bean(StreamsInstances.class).get("counts");
            Watcher stopsFirst = service.bean(Watcher.class);
            CompletableFuture<HttpResponse<String>> answer = CompletableFuture.supplyAsync(
                    () -> service.get("/totals/anvil?slow=true"), task -> new Thread(task).start());
            totals.entered.join();

            CompletableFuture<Void> closed =
                    CompletableFuture.runAsync(service::close, task -> new Thread(task).start());
            await().during(Duration.ofMillis(500)).until(() -> !stopsFirst.isRunning());
            totals.released.complete(null);

            assertThat(answer.join().body()).isEqualTo("1");
            closed.join();
            assertThat(engine.state()).isEqualTo(KafkaStreams.State.NOT_RUNNING);
        }
    }
}
