package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.broker.DevBroker;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.config.Key;
import dev.millrace.streams.SerdeCatalog.Place;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.kafka.autoconfigure.KafkaConnectionDetails;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SettingsTest {
    private static final String YML = """
            streams:
              threads: 2
              guarantee: at-least-once
              commit-interval: 2s
              state:
                heap: 64MB
              serdes:
                key: string
                value: string
                topics:
                  shop.Orders_v1:
                    value: long
              properties:
                max.poll.records: 77
            """;

    @TempDir
    Path state;

    static class Shop {
        @Bean
        Topology orders(StreamsBuilder builder) {
            builder.stream("shop.Orders_v1").to("copies");
            return builder.build();
        }
    }

    private ApplicationContextRunner shop() {
        return Contexts.runner(state).withUserConfiguration(Shop.class);
    }

    private ApplicationContextRunner shopWithSerdes(String... properties) {
        return shop().withPropertyValues("streams.serdes.key=string", "streams.serdes.value=string")
                .withPropertyValues(properties);
    }

    static Stream<ApplicationContextInitializer<ConfigurableApplicationContext>> spellings() {
        String properties = """
                streams.threads=2
                streams.guarantee = at_least_once
                streams.commitInterval=2000
                streams.state.heap=64MB
                streams.serdes.key=string
                streams.serdes.value=string
                streams.serdes.topics[shop.Orders_v1].value=long
                streams.properties.maxPollRecords=77
                """;
        return Stream.of(
                Contexts.file("plain.yml", YML),
                Contexts.file("windows.yml", "\uFEFF" + YML.replace("\n", "\r\n")),
                Contexts.file("quoted.yml", YML.replaceAll("(?m): (\\S+)$", ": \" $1 \"")),
                Contexts.file(
                        "capitals.yml",
                        YML.replace("at-least-once", "AT_LEAST_ONCE")
                                .replace("2s", "2 S")
                                .replace("MB", "mb")
                                .replace("long", "Long")),
                Contexts.file(
                        "pasted.yml",
                        YML.replace("streams:", "streams\u00A0:")
                                .replace("threads:", "threads\u00A0:")
                                .replace("long", "ｌｏｎｇ")),
                Contexts.file("plain.properties", properties),
                Contexts.file("windows.properties", "\uFEFF" + properties.replace("\n", " \r\n")),
                Contexts.variables(Map.of(
                        "STREAMS_THREADS",
                        "2",
                        "STREAMS_GUARANTEE",
                        "at-least-once",
                        "STREAMS_COMMIT_INTERVAL",
                        "2s",
                        "STREAMS_STATE_HEAP",
                        "64MB",
                        "STREAMS_SERDES_KEY",
                        "string",
                        "STREAMS_SERDES_VALUE",
                        "string",
                        "STREAMS_SERDES_TOPICS_SHOP_ORDERS_V1_VALUE",
                        "long",
                        "STREAMS_PROPERTIES_MAX_POLL_RECORDS",
                        "77",
                        "STREAMS_PORT",
                        "tcp://set-by-kubernetes")));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void everySpellingMeansTheSame(ApplicationContextInitializer<ConfigurableApplicationContext> source) {
        shop().withInitializer(source).run(context -> {
            ConfiguredTopology orders = Contexts.topology(context, "orders");
            assertThat(orders.settings())
                    .containsAllEntriesOf(Map.of(
                            "application.id",
                            "shop",
                            "num.stream.threads",
                            2,
                            "processing.guarantee",
                            "at_least_once",
                            "commit.interval.ms",
                            2000L,
                            "state.heap.max.bytes",
                            64L << 20,
                            "max.poll.records",
                            "77"));
            assertThat(orders.serdes().settledFor(Place.TOPIC, "shop.Orders_v1", false))
                    .isInstanceOf(Serdes.LongSerde.class);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            streams.thraeds=2                                  | Did you mean streams.threads?
            streams.topologies.orders.thraeds=2                | Did you mean streams.topologies.orders.threads?
            streams.num.stream.threads=2                       | Did you mean streams.properties.num.stream.threads?
            streams.colour=blue                                | Remove it.
            streams.errors.policy=skip                         | retry, dead-letter or stop
            streams.standby-replicas=-1                        | a whole number from 0 up
            streams.queries.host=shop:8080                     | with no scheme and no port
            streams.queries.host=http://shop                   | with no scheme and no port
            spring.kafka.bootstrap-servers=broker              | as host:port
            streams.properties.topology.optimization=all       | builder.build(Properties)
            streams.threads=0                                  | a whole number from 1 up
            streams.guarantee=twice                            | exactly-once or at-least-once
            streams.state.heap=lots                            | a size such as 512MB
            streams.threads=${NOBODY_SETS_THIS}                | a placeholder that nothing defines
            streams.topologies.order.threads=2                 | Did you mean "orders"?
            streams.topologies.orders.state.heap=1GB           | Move it to streams.state.heap
            streams.serdes.topics.shop.orders_v1.value=long    | Did you mean "shop.Orders_v1"?
            streams.serdes.topics.copies=long                  | Did you mean streams.serdes.topics.copies.value?
            streams.serdes.stores.totals.value=long            | There is none, so remove it.
            streams.serdes.value=strnig                        | Did you mean "string"?
            streams.serdes.value=json:com.acme.Missing         | There is no class com.acme.Missing
            streams.serdes.value=java.time.Instant             | write "json:java.time.Instant"
            streams.serdes.value=bean:missing                  | No Serde bean is called "missing"
            streams.serdes.value=json                          | has no type
            streams.properties.max.pol.records=5               | Did you mean max.poll.records?
            spring.kafka.streams.properties.procesing.guarantee=x | Did you mean processing.guarantee?
            streams.properties.task.assignor.class=x           | does not honour task.assignor.class
            streams.application-id=my shop                     | letters, digits
            """)
    void aMistakeStopsStartUpWithItsRemedy(String property, String remedy) {
        shopWithSerdes(property)
                .run(context -> assertThat(Contexts.report(context)).contains(remedy));
    }

    @Test
    void allMistakesAreReportedAtOnceWithTheirLines() {
        shop().withInitializer(Contexts.file("application.yml", "streams:\n  thraeds: 2\n  guarantee: twice\n"))
                .run(context -> assertThat(Contexts.report(context))
                        .contains("1. streams.thraeds", "2:12", "2. streams.guarantee", "3:14"));
    }

    @Test
    void missingSerdesNameTheLineAndTheKey() {
        shop().run(context -> assertThat(Contexts.report(context))
                .contains(
                        "SettingsTest.java:",
                        "streams.serdes.topics.shop.Orders_v1.key",
                        "streams.serdes.topics.shop.Orders_v1.value"));
    }

    @Test
    void eachLayerBeatsTheOneBelow() {
        shopWithSerdes(
                        "spring.kafka.streams.properties.poll.ms=1",
                        "spring.kafka.streams.properties.linger-ms=1",
                        "spring.kafka.streams.properties.numStreamThreads=1",
                        "spring.kafka.streams.application-id=boot",
                        "streams.threads=2",
                        "streams.properties.linger.ms=2",
                        "streams.topologies.orders.threads=3",
                        "streams.properties.schema.registry.url=as-typed")
                .withBean(
                        StreamsConfigCustomizer.class,
                        () -> (topology, settings) -> settings.put("client.id", "for-" + topology))
                .run(context -> assertThat(Contexts.topology(context, "orders").settings())
                        .containsAllEntriesOf(Map.of(
                                "application.id",
                                "boot",
                                "poll.ms",
                                "1",
                                "linger.ms",
                                "2",
                                "num.stream.threads",
                                3,
                                "client.id",
                                "for-orders",
                                "schema.registry.url",
                                "as-typed")));
    }

    @Test
    void connectionDetailsChooseTheServers() {
        shopWithSerdes("spring.kafka.bootstrap-servers=ignored.invalid:1")
                .withBean(KafkaConnectionDetails.class, () -> () -> List.of("chosen.invalid:1"))
                .run(context -> assertThat(Contexts.topology(context, "orders").settings())
                        .containsEntry("bootstrap.servers", List.of("chosen.invalid:1")));
    }

    @Test
    void theDevBrokerNeverStartsUnasked() {
        shopWithSerdes().run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(DevBroker.class));
    }

    @Test
    void askingForAnAbsentDevBrokerNamesTheDependency() {
        shopWithSerdes("streams.dev-broker.enabled=true")
                .withClassLoader(new FilteredClassLoader(DevBroker.class))
                .run(context -> assertThat(Contexts.report(context)).contains("dev.millrace:streams-dev-broker"));
    }

    @Test
    void everyKeyHasIdeMetadata() throws IOException {
        JsonNode metadata =
                JsonMapper.shared().readTree(Path.of("src/main/resources/META-INF/spring-configuration-metadata.json"));
        assertThat(metadata.get("properties").findValuesAsString("name"))
                .containsAll(Arrays.stream(Key.values()).map(Key::toString).toList());
    }

    @Test
    void theEnginesDefaultSerdeBeatsOursFromAWeakerLayer() {
        String serde = "default.value.serde=" + Serdes.LongSerde.class.getName();
        Map.of(
                        "streams.topologies.orders.properties.",
                        Serdes.LongSerde.class,
                        "spring.kafka.streams.properties.",
                        Serdes.StringSerde.class)
                .forEach((layer, winner) -> shopWithSerdes(layer + serde)
                        .run(context -> assertThat(Contexts.topology(context, "orders")
                                        .serdes()
                                        .settledFor(Place.TOPIC, "shop.Orders_v1", false))
                                .isInstanceOf(winner)));
    }
}
