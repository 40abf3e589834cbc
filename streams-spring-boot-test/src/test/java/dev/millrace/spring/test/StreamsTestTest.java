package dev.millrace.spring.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.StreamsStores;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.TestInputTopic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;

@StreamsTest(
        properties = {
            "spring.application.name=shop",
            "streams.serdes.key=string",
            "streams.serdes.topics.orders.value=json:dev.millrace.spring.test.ShopApplication.Order",
            "streams.state.dir=/dev/null/only-in-production",
            "streams.dev-broker.enabled=true"
        })
class StreamsTestTest {
    @Autowired
    StreamsTestDriver driver;

    @Autowired
    StreamsStores stores;

    @RepeatedTest(2)
    void topicsKnowTheirSerdesAndEachTestStartsAfresh() {
        driver.input("orders").pipeInput("1", new ShopApplication.Order("anvil"));
        driver.input("orders").pipeInput("2", new ShopApplication.Order("anvil"));

        assertThat(driver.output("order-totals").readKeyValuesToList())
                .containsExactly(KeyValue.pair("anvil", 1L), KeyValue.pair("anvil", 2L));
        assertThat(stores.keyValue("totals").get("anvil")).contains(2L);
    }

    @Test
    void timeMovesForRecordsAndPunctuators() {
        TestInputTopic<String, ShopApplication.Order> orders = driver.input("orders");
        Instant start = driver.now();
        orders.pipeInput("1", new ShopApplication.Order("anvil"));
        driver.advanceTime(Duration.ofHours(1));
        orders.pipeInput("2", new ShopApplication.Order("anvil"));

        assertThat(driver.output("ticks").readKeyValuesToList())
                .containsExactly(KeyValue.pair("tick", driver.now().toEpochMilli()));
        assertThat(stores.window("per-minute").fetch("anvil", start, driver.now()))
                .containsExactly(KeyValue.pair(start, 1L), KeyValue.pair(driver.now(), 1L));
        assertThat(stores.window("per-minute").get("anvil", start.plusSeconds(60)))
                .isEmpty();
    }

    @Test
    void loadsTheTopologysClassesAndNoOthers(@Autowired ApplicationContext context) {
        assertThat(context.getBeanNamesForType(Mailer.class)).isEmpty();
        assertThat(context.getBeanNamesForType(StreamsInstances.class)).isEmpty();
    }

    @Test
    void theTopologyIsComparedWithItsSavedDescription(@TempDir Path saved) throws IOException {
        assertThatThrownBy(() -> driver.assertKeepsStateOf(saved)).hasMessageContaining("Commit that file");
        driver.assertKeepsStateOf(saved);

        Path file = saved.resolve("shop.txt");
        Files.writeString(file, Files.readString(file).replaceAll("(?m)^totals", "sums"));
        assertThatThrownBy(() -> driver.assertKeepsStateOf(saved))
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("ShopTopology.java:", "Materialized.as(\"sums\")");
    }

    @Test
    void anUnknownTopicListsTheKnownOnes() {
        assertThatThrownBy(() -> driver.input("order")).hasMessageContaining("[orders");
        assertThatThrownBy(() -> driver.output("totals")).hasMessageContaining("order-totals");
        assertThatThrownBy(() -> stores.window("totals").get("anvil", driver.now()))
                .hasMessageContaining("another kind");
    }
}
