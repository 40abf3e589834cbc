package dev.millrace.spring.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spring.StreamsStores;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.SessionWindows;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.Serdes;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@StreamsTest(
        partitions = 4,
        properties = {"spring.application.name=shop", "streams.serdes.key=string", "streams.serdes.value=string"})
class PartitionsTest {
    @Autowired
    StreamsTestDriver driver;

    @Autowired
    StreamsStores stores;

    @Configuration(proxyBeanMethods = false)
    static class Counts {
        @Bean
        Topology counts(StreamsBuilder builder) {
            builder.addStateStore(Stores.keyValueStoreBuilder(
                    Stores.inMemoryKeyValueStore("seen"), Serdes.String(), Serdes.String()));
            KStream<String, String> byProduct =
                    builder.<String, String>stream("orders").selectKey((id, product) -> product);
            byProduct.process(FirstOnly::new, "seen").to("without-repartition");
            byProduct.groupByKey().count(Materialized.as("totals"));
            byProduct
                    .groupByKey()
                    .windowedBy(SessionWindows.ofInactivityGapWithNoGrace(Duration.ofMinutes(1)))
                    .count(Materialized.as("visits"));
            return builder.build();
        }
    }

    static class FirstOnly extends ContextualProcessor<String, String, String, String> {
        @Override
        public void process(Record<String, String> record) {
            if (context().<KeyValueStore<String, String>>getStateStore("seen").putIfAbsent(record.key(), "") == null) {
                context().forward(record);
            }
        }
    }

    @Test
    void aForgottenRepartitionShows() {
        IntStream.range(0, 40).forEach(id -> driver.input("orders").pipeInput("order-" + id, "anvil"));

        assertThat(driver.output("without-repartition").readValuesToList()).hasSize(4);
        assertThat(stores.keyValue("totals").get("anvil")).contains(40L);
        assertThat(stores.session("visits").fetch("anvil"))
                .extracting(session -> session.value)
                .containsExactly(40L);
    }

    @Test
    void aRangeIsInKeyOrderAcrossPartitions() {
        "hgfedcba".chars().forEach(product -> driver.input("orders").pipeInput("1", Character.toString(product)));

        assertThat(stores.keyValue("totals").range("b", null, 5))
                .extracting(entry -> entry.key)
                .containsExactly("b", "c", "d", "e", "f");
    }

    @Test
    void aScanLosesNothingBetweenPagesEvenOfAKeyThatSeveralPartitionsHave() {
        List<String> products =
                IntStream.range(0, 1_500).mapToObj("product-%04d"::formatted).toList();
        products.forEach(product ->
                IntStream.range(0, 6).forEach(id -> driver.input("orders").pipeInput(product + id, product)));

        assertThat(stores.keyValue("totals")
                        .scan(null, null)
                        .map(entry -> entry.key)
                        .toList())
                .isEqualTo(products);
        assertThat(stores.keyValue("seen")
                        .scan(null, null)
                        .map(entry -> entry.key)
                        .toList())
                .hasSizeGreaterThan(2 * products.size())
                .isEqualTo(driver.output("without-repartition").readValuesToList().stream()
                        .sorted()
                        .toList());
    }
}
