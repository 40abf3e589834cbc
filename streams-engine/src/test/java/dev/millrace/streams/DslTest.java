package dev.millrace.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.LogAndContinueExceptionHandler;
import dev.millrace.streams.errors.LogAndContinueProcessingExceptionHandler;
import dev.millrace.streams.errors.LogAndContinueProductionExceptionHandler;
import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.state.Stores;
import dev.millrace.streams.test.TestRecord;
import java.util.stream.IntStream;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Kafka Streams' test driver cannot show, or shows wrongly: restarts, partitions and dead letters. */
class DslTest extends OnDriver {
    @Test
    void aClosedWindowStaysClosedAfterARestart() {
        builder.<String, String>stream("in")
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeAndGrace(ofMillis(10), ofMillis(5)))
                .reduce(String::concat)
                .toStream((key, value) -> key.key())
                .to("out");
        start();
        pipe("in", "a", "x", 0);
        pipe("in", "b", "y", 15);
        driver.restart();
        pipe("in", "a", "late", 1);
        assertThat(read("out")).containsExactly("a=x", "b=y");
    }

    @Test
    void recordsInAGracePeriodJoinAfterARestart() {
        KTable<String, String> rows = builder.table(
                "rows",
                Materialized.<String, String>as(Stores.persistentVersionedKeyValueStore("rows", ofMillis(100))));
        builder.<String, String>stream("in")
                .join(
                        rows,
                        (String value, String row) -> value + row,
                        Joined.<String, String, String>as("join").withGracePeriod(ofMillis(10)))
                .to("out");
        start();
        pipe("in", "a", "x", 5);
        driver.restart();
        pipe("rows", "a", "1", 0);
        pipe("in", "a", "y", 15);
        assertThat(read("out")).containsExactly("a=x1");
    }

    @Test
    void aJoinKeepsEqualRecordsFromBeforeAndAfterARestart() {
        builder.<String, String>stream("left")
                .join(
                        builder.<String, String>stream("right"),
                        (String left, String right) -> left + right,
                        JoinWindows.ofTimeDifferenceWithNoGrace(ofMillis(10)))
                .to("out");
        start();
        pipe("left", "a", "x", 5);
        driver.restart();
        pipe("left", "a", "y", 5);
        pipe("right", "a", "1", 5);
        assertThat(read("out")).containsExactly("a=x1", "a=y1");
    }

    @Test
    void aForeignKeyIsAnsweredInTheLeftRowsPartition() {
        builder.<String, String>table("orders")
                .join(
                        builder.<String, String>table("customers"),
                        (String customer) -> customer,
                        (customer, name) -> name)
                .toStream()
                .to("out");
        start(builder.build(), 4);
        IntStream.range(0, 20).forEach(order -> pipe("orders", "o" + order, "c", order));
        pipe("customers", "c", "name", 20);
        assertThat(read("out"))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 20)
                        .mapToObj(order -> "o" + order + "=name")
                        .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"unreadable", "unprocessable", "unwritable"})
    void aDeadLetterIsTheRecordAsItWasRead(String value) {
        Deserializer<String> stripping = new Deserializer<>() {
            @Override
            public String deserialize(String topic, byte[] data) {
                return unless("unreadable", new String(data, UTF_8));
            }

            @Override
            public String deserialize(String topic, Headers headers, byte[] data) {
                headers.remove("type");
                return deserialize(topic, data);
            }
        };
        Serializer<String> picky = (topic, text) -> unless("unwritable", text).getBytes(UTF_8);
        Serde<String> serde = Serdes.serdeFrom(picky, stripping);
        builder.stream("in", Consumed.with(Serdes.String(), serde))
                .peek((key, text) -> unless("unprocessable", text))
                .to("out");
        settings.put("errors.dead.letter.queue.topic.name", "dead");
        settings.put("deserialization.exception.handler", LogAndContinueExceptionHandler.class);
        settings.put("processing.exception.handler", LogAndContinueProcessingExceptionHandler.class);
        settings.put("production.exception.handler", LogAndContinueProductionExceptionHandler.class);
        start();
        input("in").pipeInput(new TestRecord<>("a", value, new RecordHeaders().add("type", new byte[] {7}), 0L));
        pipe("in", "b", "fine", 1);

        TestRecord<String, String> letter = output("dead").readRecord();
        assertThat(letter.key() + "=" + letter.value()).isEqualTo("a=" + value);
        assertThat(letter.headers().lastHeader("type").value()).containsExactly(7);
        assertThat(read("out")).containsExactly("b=fine");
    }

    @Test
    void aHandlersDeadLetterHasWhatASuppressionHeld() {
        builder.<String, String>table("in")
                .suppress(Suppressed.untilTimeLimit(ofMillis(10), Suppressed.BufferConfig.unbounded())
                        .withName("held"))
                .toStream()
                .foreach((key, text) -> unless("bad", text));
        settings.put("errors.dead.letter.queue.topic.name", "dead");
        settings.put("processing.exception.handler", LogAndContinueProcessingExceptionHandler.class);
        start();
        pipe("in", "a", "bad", 0);
        pipe("in", "b", "fine", 10);

        TestRecord<String, String> letter = output("dead").readRecord();
        assertThat(letter.key() + "=" + letter.value()).isEqualTo("a=bad");
        assertThat(letter.headers().lastHeader("__streams.errors.store").value())
                .asString(UTF_8)
                .isEqualTo("held-store");
    }

    @Test
    void anIllegalTopicIsRefusedWithItsLine() {
        builder.stream("a b");
        assertThatThrownBy(builder::build)
                .isInstanceOf(TopologyException.class)
                .hasMessageContainingAll("\"a b\"", "DslTest.java:");
    }

    @Test
    void anUnknownOptimizationIsRefusedWithTheChoices() {
        settings.put("topology.optimization", "all,none");
        assertThatThrownBy(() -> builder.build(settings))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("merge.repartition.topics");
    }

    private static String unless(String refused, String text) {
        if (text.equals(refused)) {
            throw new IllegalStateException(refused);
        }
        return text;
    }
}
