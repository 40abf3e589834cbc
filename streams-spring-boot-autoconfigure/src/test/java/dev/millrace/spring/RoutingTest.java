package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.StandbyUpdateListener;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.TaskStatus;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;
import tools.jackson.databind.JsonNode;

/** Two instances of one service, each with one of the two partitions. */
@ExtendWith(OutputCaptureExtension.class)
class RoutingTest {
    private static final String SECRET = "hunter2-hunter2";
    private final Instant minute = Instant.now().truncatedTo(ChronoUnit.MINUTES);

    @TempDir
    Path state;

    @EnableAutoConfiguration
    static class Visits {
        @Bean
        Topology visits(StreamsBuilder builder, @Value("${spring.application.name}") String id) {
            KGroupedStream<String, Long> visits = builder.stream(
                            id + "-in", Consumed.with(Serdes.String(), Serdes.Long()))
                    .groupByKey();
            visits.count(Materialized.as("totals")).toStream().to(id + "-out");
            visits.windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofMinutes(1)))
                    .count(Materialized.as("minutes"));
            visits.windowedBy(SessionWindows.ofInactivityGapWithNoGrace(Duration.ofMinutes(1)))
                    .count(Materialized.as("sessions"));
            return builder.build();
        }
    }

    @EnableWebSecurity
    @Import(Visits.class)
    static class LockedServlet {
        @Bean
        SecurityFilterChain nobody(HttpSecurity http) {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().denyAll())
                    .httpBasic(Customizer.withDefaults())
                    .build();
        }
    }

    @EnableWebFluxSecurity
    @Import(Visits.class)
    static class LockedReactive {
        @Bean
        SecurityWebFilterChain nobody(ServerHttpSecurity http) {
            return http.authorizeExchange(exchanges -> exchanges.anyExchange().denyAll())
                    .build();
        }
    }

    static class Following implements StandbyUpdateListener {
        final Set<String> stores = ConcurrentHashMap.newKeySet();

        @Override
        public void onUpdateStart(TopicPartition partition, String store, long from) {
            stores.add(store);
        }

        @Override
        public void onBatchLoaded(
                TopicPartition partition, String store, TaskId task, long offset, long count, long end) {}

        @Override
        public void onUpdateSuspended(
                TopicPartition partition, String store, long offset, long end, SuspendReason reason) {}
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void eitherInstanceAnswersBehindSecurityAndAContextPath(String web, CapturedOutput log) {
        Class<?> beans = web.equals("servlet") ? LockedServlet.class : LockedReactive.class;
        String[] settings = settings(
                "spring.main.web-application-type=" + web,
                "server.servlet.context-path=/shop/",
                "spring.webflux.base-path=shop");
        try (Service first = new Service(state.resolve("first")).withTopics().start(beans, settings);
                Service second = first.peer(state.resolve("second")).start(beans, settings)) {
            awaitSharing(first, second);
            List<String> keys = visit(first, 2_100);

            for (Service service : List.of(first, second)) {
                StreamsStores stores = service.bean(StreamsStores.class);
                StreamsStores.KeyValues<String, Long> totals = stores.keyValue("totals");
                for (String key : keys.subList(0, 12)) {
                    assertThat(totals.get(key)).contains(1L);
                    assertThat(stores.window("minutes").fetch(key, Instant.EPOCH, minute))
                            .containsExactly(KeyValue.pair(minute, 1L));
                    assertThat(stores.session("sessions").fetch(key))
                            .singleElement()
                            .returns(
                                    minute.plusSeconds(1),
                                    session -> session.key.window().endTime())
                            .returns(1L, session -> session.value);
                }
                assertThat(totals.get("nobody")).isEmpty();
                assertThat(stores.window("minutes").get(keys.get(0), minute.minusSeconds(60)))
                        .isEmpty();
                assertThat(totals.range(keys.get(3), keys.get(20), 5))
                        .extracting(total -> total.key)
                        .isEqualTo(keys.subList(3, 8));
                assertThat(totals.scan(null, null).map(total -> total.key).toList())
                        .isEqualTo(keys);
            }

            assertThat(first.get("/shop/anything").statusCode()).isIn(401, 403);
            assertThat(first.post("/shop/_streams/query", "{}"))
                    .returns(403, HttpResponse::statusCode)
                    .returns("", HttpResponse::body);
            assertThat(log).doesNotContain(SECRET);
        }
    }

    @Test
    void whileAnInstanceStopsAReadGivesTheValueOrIsUnavailable() throws Exception {
        // The certificate does not name the instances' addresses, and each demands a client's.
        Path keyStore = Keys.make(state.resolve("shop.p12"), "dns:shop.invalid", "changeit");
        Path trustStore = Keys.trusting(keyStore, "changeit");
        String[] settings = settings(
                "streams.queries.wait=0",
                "spring.ssl.bundle.jks.web.keystore.location=" + keyStore.toUri(),
                "spring.ssl.bundle.jks.web.keystore.password=changeit",
                "spring.ssl.bundle.jks.web.truststore.location=" + trustStore.toUri(),
                "spring.ssl.bundle.jks.web.truststore.password=changeit",
                "server.ssl.bundle=web",
                "server.ssl.client-auth=need");
        try (Service first = new Service(state.resolve("first")).withTopics().start(Visits.class, settings);
                Service second = first.peer(state.resolve("second")).start(Visits.class, settings)) {
            awaitSharing(first, second);
            List<String> keys = visit(first, 12);
            List<StreamsStores.KeyValues<String, Long>> readers = Stream.of(first, second)
                    .map(service -> service.bean(StreamsStores.class).<String, Long>keyValue("totals"))
                    .toList();
            readers.forEach(totals ->
                    Service.eventually(() -> assertThat(answered(totals, keys)).isEqualTo(keys.size())));

            CompletableFuture<Void> stopped =
                    CompletableFuture.runAsync(second::close, task -> new Thread(task).start());
            Instant deadline = Instant.now().plusSeconds(45);
            for (boolean over = false; !over; ) {
                boolean hadStopped = stopped.isDone();
                over = answered(readers.get(0), keys) == keys.size() && hadStopped;
                answered(readers.get(1), keys);
                assertThat(Instant.now()).isBefore(deadline);
            }
            assertThat(readers.get(0).range(null, null, 100)).hasSameSizeAs(keys);
        }
    }

    @Test
    void anotherSecretIsRefusedAndAStandbyAnswersOnlyIfAskedTo() {

        Following listener = new Following();
        try (Service first = new Service(state.resolve("first"))
                        .withTopics()
                        .start(
                                Visits.class,
                                context -> context.registerBean(StandbyUpdateListener.class, () -> listener),
                                settings(
                                        "streams.standby-replicas=1",
                                        "streams.queries.wait=0",
                                        "streams.queries.standby-reads=true"));
                Service second = first.peer(state.resolve("second"))
                        .start(
                                Visits.class,
                                "streams.standby-replicas=1",
                                "streams.queries.wait=0",
                                "streams.queries.secret=another",
                                "streams.queries.host=localhost")) {
            awaitSharing(first, second);
            List<String> keys = visit(first, 12);
            StreamsStores.KeyValues<String, Long> totals =
                    first.bean(StreamsStores.class).keyValue("totals");

            Service.eventually(() -> assertThat(answered(totals, keys)).isEqualTo(12));
            assertThatThrownBy(() -> totals.get("nobody"))
                    .isInstanceOf(StoreUnavailableException.class)
                    .hasMessageContainingAll("instance localhost:", "refused", "streams.queries.secret");
            assertThat(first.get("/actuator/streams/visits").body())
                    .contains("streams.queries.secret")
                    .doesNotContain(SECRET);
            Service.eventually(() -> {
                JsonNode report = second.json("/actuator/streams").at("/topologies/visits");
                assertThat(report.findValuesAsString("role")).containsExactly("ACTIVE", "STANDBY");
                assertThat(report.at("/tasks/1/changelogLag").asLong(-1)).isZero();
                assertThat(report.at("/instances/0/standby")).hasSize(1);
            });
            assertThat(answered(second.bean(StreamsStores.class).keyValue("totals"), keys))
                    .isEqualTo(6);
            assertThat(listener.stores).contains("totals");
        }
    }

    private static String[] settings(String... more) {
        return Stream.concat(Stream.of("streams.queries.secret=" + SECRET), Stream.of(more))
                .toArray(String[]::new);
    }

    private static void awaitSharing(Service... services) {
        Service.eventually(() -> assertThat(services).allSatisfy(service -> {
            KafkaStreams streams = service.bean(StreamsInstances.class).get("visits");
            assertThat(streams.status().tasks()).singleElement().returns(TaskStatus.State.RUNNING, TaskStatus::state);
            assertThat(streams.streamsMetadataForStore("totals")).hasSize(2);
        }));
    }

    /** Deals the keys out in turn, as no hash would, and waits until they are counted. */
    private List<String> visit(Service service, int count) {
        List<String> keys =
                IntStream.range(0, count).mapToObj("user-%04d"::formatted).toList();
        service.send(IntStream.range(0, count)
                .mapToObj(i -> new ProducerRecord<>(
                        service.input, i % 2, minute.plusSeconds(1).toEpochMilli(), keys.get(i), new byte[Long.BYTES]))
                .toList());
        service.awaitCounts(keys.stream().collect(Collectors.toMap(key -> key, key -> 1L)));
        return keys;
    }

    /** How many of the keys can be read now. None may be absent. */
    private static int answered(StreamsStores.KeyValues<String, Long> totals, List<String> keys) {
        int answered = 0;
        for (String key : keys) {
            try {
                assertThat(totals.get(key)).as(key).contains(1L);
                answered++;
            } catch (StoreUnavailableException e) {
                assertThat(e).hasMessageContaining("totals").hasMessageNotContaining(key);
            }
        }
        return answered;
    }
}
