package dev.millrace.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.streams.SerdeCatalog.Place;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import java.nio.file.Path;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Primary;

class TopologiesTest {
    @TempDir
    Path state;

    record Order(String productName) {}

    record Envelope<T>(T body) {}

    static class Two {
        @Bean
        @Primary
        Topology orders(StreamsBuilder builder) {
            builder.stream("orders").groupByKey().count(Materialized.as("totals"));
            return builder.build();
        }

        @Bean
        Topology refunds(StreamsBuilder builder) {
            builder.stream("refunds").groupByKey().count(Materialized.as("totals"));
            return builder.build();
        }
    }

    static class Shared {
        @Bean
        @Lazy
        KStream<String, String> orders(StreamsBuilder builder) {
            KStream<String, String> orders = builder.stream("orders");
            orders.to("copies");
            return orders;
        }

        @Autowired
        void refunds(StreamsBuilder builder) {
            builder.table("refunds", Materialized.as("refunds-by-id"));
        }
    }

    static class FieldInjected {
        @Autowired
        StreamsBuilder builder;

        @Bean
        Topology orders() {
            builder.stream("orders").to("copies");
            return builder.build();
        }
    }

    static class Crossing {
        @Bean
        KTable<String, String> customers(StreamsBuilder builder) {
            return builder.table("customers");
        }

        @Bean
        Topology orders(StreamsBuilder builder, KTable<String, String> customers) {
            builder.<String, String>stream("orders")
                    .join(customers, (order, customer) -> order)
                    .to("out");
            return builder.build();
        }
    }

    private ApplicationContextRunner with(Class<?> beans, String... properties) {
        return Contexts.runner(state)
                .withUserConfiguration(beans)
                .withPropertyValues("streams.serdes.key=string", "streams.serdes.value=string")
                .withPropertyValues(properties);
    }

    @Test
    void aSettingOrAStepOfOneTopologyReachesNoOther() {
        with(
                        Two.class,
                        "streams.topologies.refunds.application-id=refunds",
                        "streams.topologies.refunds.threads=3",
                        "streams.topologies.refunds.serdes.key=long")
                .run(context -> {
                    ConfiguredTopology orders = Contexts.topology(context, "orders");
                    ConfiguredTopology refunds = Contexts.topology(context, "refunds");
                    assertThat(orders.settings())
                            .containsEntry("application.id", "shop")
                            .doesNotContainKey("num.stream.threads");
                    assertThat(refunds.settings())
                            .containsEntry("application.id", "refunds")
                            .containsEntry("num.stream.threads", 3);
                    assertThat(orders.places().sources().keySet()).containsExactly("orders");
                    assertThat(refunds.places().sources().keySet()).containsExactly("refunds");
                    assertThat(orders.serdes().settledFor(Place.STORE, "totals", true))
                            .isInstanceOf(Serdes.StringSerde.class);
                    assertThat(refunds.serdes().settledFor(Place.STORE, "totals", true))
                            .isInstanceOf(Serdes.LongSerde.class);
                });
    }

    @Test
    void aStoreNameThatFitsTwoTopologiesNeedsItsTopology() {
        with(Two.class, "streams.topologies.refunds.application-id=refunds").run(context -> {
            StreamsStores stores = context.getBean(StreamsStores.class);
            assertThatThrownBy(() -> stores.keyValue("totals")).hasMessageContaining("[orders, refunds]");
            assertThatThrownBy(() -> stores.keyValue("refunds", "total")).hasMessageContaining("[totals]");
            assertThat(stores.keyValue("refunds", "totals")).isNotNull();
        });
    }

    @Test
    void onlyThePrimaryTopologyGetsTheSharedId() {
        with(Two.class)
                .run(context -> assertThat(Contexts.report(context))
                        .contains("Set streams.topologies.refunds.application-id")
                        .doesNotContain("\"orders\""));
        with(Two.class, "streams.topologies.refunds.application-id=shop")
                .run(context -> assertThat(Contexts.report(context)).contains("both have the application id \"shop\""));
    }

    @Test
    void otherBeansShareTheDefaultTopology() {
        with(Shared.class).run(context -> {
            assertThat(context.getBean(StreamsInstances.class).all()).containsOnlyKeys("default");
            assertThat(Contexts.topology(context, "default").places().sources().keySet())
                    .containsExactly("orders", "refunds");
        });
    }

    @Test
    void aTableThatCrossesBuildersIsRefused() {
        with(Crossing.class)
                .run(context ->
                        assertThat(Contexts.report(context)).contains("StreamsBuilder", "TopologiesTest.java:"));
    }

    @Test
    void aBeanOfKafkasOwnTypeNamesTheImportToChange() {
        Contexts.runner(state)
                .withBean("orders", org.apache.kafka.streams.Topology.class)
                .run(context -> assertThat(Contexts.report(context)).contains("[orders]", "to dev.millrace.streams"));
    }

    @Test
    void aBeanThatBuildsTheSharedBuilderRunsItUnderItsOwnName() {
        with(FieldInjected.class)
                .run(context -> assertThat(
                                context.getBean(StreamsInstances.class).all())
                        .containsOnlyKeys("orders"));
    }

    @Test
    void aServiceWithoutTopologiesStarts() {
        Contexts.runner(state)
                .run(context -> assertThat(
                                context.getBean(StreamsInstances.class).all())
                        .isEmpty());
    }

    @Test
    @SuppressWarnings("unchecked")
    void aGenericJsonTypeUsesTheApplicationsMapper() {
        String type = "json:dev.millrace.spring.TopologiesTest.Envelope<dev.millrace.spring.TopologiesTest.Order>";
        with(
                        Shared.class,
                        "streams.serdes.topics.orders.value=" + type,
                        "spring.jackson.property-naming-strategy=SNAKE_CASE")
                .run(context -> {
                    Serde<Object> serde = (Serde<Object>)
                            Contexts.topology(context, "default").serdes().settledFor(Place.TOPIC, "copies", false);
                    Envelope<Order> envelope = new Envelope<>(new Order("anvil"));
                    byte[] bytes = serde.serializer().serialize("copies", envelope);
                    assertThat(new String(bytes, UTF_8)).isEqualTo("{\"body\":{\"product_name\":\"anvil\"}}");
                    assertThat(serde.deserializer().deserialize("copies", bytes))
                            .isEqualTo(envelope);
                });
    }

    @Test
    void aStoreRefusesAJsonSerdeThatCouldNotReadItBack() {
        with(Shared.class, "streams.serdes.stores.refunds-by-id.value=bean:untyped")
                .withBean("untyped", Serde.class, org.springframework.kafka.support.serializer.JacksonJsonSerde::new)
                .run(context -> assertThat(Contexts.report(context)).contains("refunds-by-id", "has no type"));
    }
}
