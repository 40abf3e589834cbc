package dev.millrace.spring.test;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.spring.StreamsStores;
import dev.millrace.streams.KeyValue;
import dev.millrace.streams.StreamsBuilder;
import dev.millrace.streams.Topology;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.context.TestPropertySource;

@StreamsTest(properties = {"spring.application.name=shop", "streams.serdes.key=string", "streams.serdes.value=int"})
class ErrorPolicyTest {
    /** How often the step below the count is still to throw. */
    private static final AtomicInteger FAILURES = new AtomicInteger();

    @Configuration(proxyBeanMethods = false)
    static class Counts {
        @Bean
        Topology counts(StreamsBuilder builder) {
            KStream<String, Integer> orders = builder.stream("orders");
            orders.to("copies");
            orders.groupByKey()
                    .count(Materialized.<String, Long, KeyValueStore<Bytes, byte[]>>as("unlogged")
                            .withLoggingDisabled());
            orders.groupByKey()
                    .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofMinutes(1)))
                    .count(Materialized.as("per-minute"));
            orders.groupByKey()
                    .count(Materialized.as("totals"))
                    .toStream()
                    .peek((key, count) -> {
                        if (FAILURES.getAndDecrement() > 0) {
                            throw new IllegalStateException("Not now");
                        }
                    })
                    .to("order-totals");
            return builder.build();
        }
    }

    @BeforeEach
    void mend() {
        FAILURES.set(0);
    }

    @Test
    void underRetryARecordIsThrownUntilItSucceedsAndThenCountsOnce(@Autowired StreamsTestDriver driver) {
        driver.input("orders").pipeInput("anvil", 1);
        FAILURES.set(Integer.MAX_VALUE);

        assertThatThrownBy(() -> driver.input("orders").pipeInput("anvil", 2))
                .isInstanceOf(StreamsException.class)
                .hasRootCauseMessage("Not now");
        assertThatThrownBy(() -> driver.input("orders").pipeInput("anvil", 3)).hasRootCauseMessage("Not now");
        assertThatThrownBy(() -> driver.advanceTime(Duration.ofSeconds(10))).hasRootCauseMessage("Not now");
        assertThat(driver.output("copies").readValuesToList()).containsExactly(1);

        mend();
        driver.advanceTime(Duration.ofSeconds(10));

        assertThat(driver.output("copies").readValuesToList()).containsExactly(2, 3);
        assertThat(driver.output("order-totals").readValuesToList()).containsExactly(1L, 2L, 3L);
        assertThat(driver.deadLetters().isEmpty()).isTrue();
    }

    @Nested
    @TestPropertySource(properties = "streams.errors.policy=dead-letter")
    class DeadLetters {
        @Autowired
        StreamsTestDriver driver;

        @Autowired
        StreamsStores stores;

        @Test
        void anUnreadableRecordIsSetAside() {
            driver.topology("counts")
                    .createInputTopic("orders", new StringSerializer(), new ByteArraySerializer())
                    .pipeInput("anvil", "garbage".getBytes(UTF_8), driver.now());
            driver.input("orders").pipeInput("anvil", 1);

            assertThat(driver.deadLetters().readValuesToList()).containsExactly("garbage".getBytes(UTF_8));
            assertThat(driver.output("order-totals").readKeyValuesToList()).containsExactly(KeyValue.pair("anvil", 1L));
        }

        @Test
        void aRecordThatFailsBelowItsCountLeavesNoTrace() {
            driver.input("orders").pipeInput("anvil", 1);
            FAILURES.set(Integer.MAX_VALUE);
            driver.input("orders").pipeInput("anvil", 2, driver.now().plus(Duration.ofDays(1)));
            mend();
            driver.input("orders").pipeInput("anvil", 3);

            assertThat(driver.deadLetters().readValuesToList()).containsExactly(new byte[] {0, 0, 0, 2});
            assertThat(driver.output("copies").readValuesToList()).containsExactly(1, 3);
            assertThat(driver.output("order-totals").readValuesToList()).containsExactly(1L, 2L);
            assertThat(stores.keyValue("unlogged").get("anvil")).contains(2L);
            assertThat(stores.window("per-minute").get("anvil", driver.now()))
                    .as("a window that its time would have closed")
                    .contains(2L);
        }

        @Test
        void whatTheTestPutIntoAStoreOutlastsAFailure() {
            driver.topology("counts")
                    .<String, Long>getTimestampedKeyValueStore("unlogged")
                    .put("rope", ValueAndTimestamp.make(7L, 0));
            FAILURES.set(Integer.MAX_VALUE);
            driver.input("orders").pipeInput("rope", 1);

            assertThat(stores.keyValue("unlogged").get("rope")).contains(7L);
        }
    }

    @Nested
    @TestPropertySource(properties = "streams.errors.policy=stop")
    class Stop {
        @Test
        void aFailureIsThrownOnceAndTheTestMayGoOn(@Autowired StreamsTestDriver driver) {
            driver.input("orders").pipeInput("anvil", 1);
            assertThatThrownBy(() -> driver.topology("counts")
                            .createInputTopic("orders", new StringSerializer(), new StringSerializer())
                            .pipeInput("anvil", "garbage", driver.now()))
                    .isInstanceOf(StreamsException.class);
            driver.input("orders").pipeInput("anvil", 3);

            assertThat(driver.output("copies").readValuesToList()).containsExactly(1, 3);
            assertThat(driver.output("order-totals").readValuesToList()).containsExactly(1L, 2L);
        }
    }
}
