package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.Suppressed.BufferConfig;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.Stores;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A failure over something that an operator has held back costs that thing, and never the record that released it. */
class HeldBackFailureTest extends OnBroker {
    private static final List<String> HOLDERS = List.of("final", "suppress", "grace", "join");
    private static final TaskId TASK = new TaskId(0, 0);

    /** The times count from here, since the broker deletes old records. */
    private static final long START = System.currentTimeMillis() / 1_000 * 1_000 - 60_000;

    private final StreamsBuilder builder = new StreamsBuilder();
    private final AtomicInteger failuresLeft = new AtomicInteger(Integer.MAX_VALUE);

    /** What lies between the operator and the step that fails. */
    enum Between {
        NOTHING,
        A_STORE,
        A_CACHED_STORE
    }

    @ParameterizedTest
    @EnumSource
    void itBecomesTheDeadLetter(Between between) {
        cluster.settings.put("errors.policy", "dead-letter");
        KafkaStreams streams = start(between);

        expectOutput("good", "innocent");
        expectDeadLetters();
        eventually(() -> assertThat(streams.status().tasks().get(0).dropped()).isEqualTo(Map.of("dead-lettered", 4L)));
    }

    @Test
    void underRetryItLeavesOnceItCan() {
        cluster.settings.put("errors.policy", "retry");
        failuresLeft.set(2);
        start(Between.A_STORE);

        expectOutput("bad", "good", "innocent");
        assertThat(failuresLeft.get()).isNegative();
    }

    @Test
    void anOperatorGivesItUpAndNotTheRecordAtWhichTheTaskWaits() {
        cluster.settings.put("errors.policy", "retry");
        KafkaStreams streams = start(Between.NOTHING);

        eventually(() -> {
            streams.deadLetter(TASK);
            assertThat(streams.status().tasks())
                    .anySatisfy(task -> assertThat(task.processed()).isEqualTo(4));
        });
        expectOutput("good", "innocent");
        expectDeadLetters();
    }

    @Test
    void aJoinerThatCannotTakeNullCostsOnlyTheUnmatchedRecord() {
        cluster.settings.put("errors.policy", "dead-letter");
        builder.<String, String>stream(cluster.in)
                .leftJoin(
                        builder.<String, String>stream(other()),
                        (value, none) -> failIfBad(value),
                        JoinWindows.ofTimeDifferenceWithNoGrace(ofMillis(10)))
                .to(cluster.out);
        send("k", "bad", 1_000);
        send("k", "good", 1_000);
        send("k", "innocent", 2_000);
        send("k", "last", 3_000);
        cluster.start(builder.build());

        cluster.expectValues("good", "innocent");
        cluster.expect(
                cluster.id + "-dead-letters",
                letters -> assertThat(letters)
                        .extracting(letter -> letter.key() + "=" + letter.value() + "@" + letter.timestamp())
                        .containsExactly("k=bad@" + (START + 1_000)));
    }

    @Test
    void aRecordThatIsGivenUpDoesNotCloseWindows() {
        cluster.settings.put("errors.policy", "dead-letter");
        builder.<String, String>stream(cluster.in)
                .groupByKey()
                .windowedBy(TimeWindows.ofSizeWithNoGrace(ofMillis(10)))
                .aggregate(() -> "", (key, value, sum) -> failIfBad(value))
                .toStream((window, value) -> window.key())
                .to(cluster.out);
        send("k", "bad", 9_000);
        send("k", "innocent", 1_000);
        cluster.start(builder.build());

        cluster.expectValues("innocent");
    }

    @Test
    void aFullBufferStopsTheThread() {
        cluster.settings.putAll(Map.of("errors.policy", "dead-letter", "statestore.cache.max.bytes", 0));
        builder.<String, String>table(cluster.in)
                .suppress(Suppressed.untilTimeLimit(
                        ofMillis(10), BufferConfig.maxRecords(1).shutDownWhenFull()));
        send("a", "innocent", 1_000);
        send("b", "innocent", 1_000);

        assertThat(cluster.failureOf(builder.build())).hasMessageContaining("Its buffer has 2 keys");
    }

    private KafkaStreams start(Between between) {
        KStream<String, String> input = builder.stream(cluster.in, Consumed.with(Serdes.String(), Serdes.String()));
        String other = other();
        write(
                "final",
                between,
                input.groupByKey()
                        .windowedBy(TimeWindows.ofSizeWithNoGrace(ofMillis(10)))
                        .emitStrategy(EmitStrategy.onWindowClose())
                        .reduce((one, another) -> another));
        write(
                "suppress",
                between,
                input.toTable().suppress(Suppressed.untilTimeLimit(ofMillis(10), BufferConfig.unbounded())));
        write(
                "grace",
                between,
                input.leftJoin(
                                builder.table(
                                        other,
                                        Materialized.<String, String>as(
                                                Stores.persistentVersionedKeyValueStore("versions", ofMillis(100)))),
                                (value, none) -> value,
                                Joined.<String, String, String>as("grace").withGracePeriod(ofMillis(10)))
                        .toTable());
        write(
                "join",
                between,
                input.leftJoin(
                                builder.<String, String>stream(other),
                                (value, none) -> value,
                                JoinWindows.ofTimeDifferenceWithNoGrace(ofMillis(10)))
                        .toTable());
        send("bad", "bad", 1_000);
        send("good", "good", 1_000);
        send("innocent", "innocent", 2_000);
        send("last", "last", 3_000);
        return cluster.start(builder.build());
    }

    /** Sends each value, and only then fails for a bad one. */
    private <K> void write(String holder, Between between, KTable<K, String> table) {
        Materialized<K, String, KeyValueStore<Bytes, byte[]>> store =
                between == Between.NOTHING ? Materialized.with(null, null) : Materialized.as("below-" + holder);
        KStream<String, String> values = table.mapValues(
                        value -> value, between == Between.A_STORE ? store.withCachingDisabled() : store)
                .toStream((key, value) -> holder);
        values.to(cluster.out);
        values.foreach((key, value) -> failIfBad(value));
    }

    private String other() {
        Cluster.BROKER.createTopic(cluster.in + "-other", 2);
        return cluster.in + "-other";
    }

    private String failIfBad(String value) {
        if (value.equals("bad") && failuresLeft.getAndDecrement() > 0) {
            throw new IllegalStateException("planted");
        }
        return value;
    }

    private void send(String key, String value, long timestamp) {
        cluster.send(new ProducerRecord<>(cluster.in, 0, START + timestamp, key, value));
    }

    private void expectOutput(String... values) {
        cluster.expect(
                cluster.out,
                records -> HOLDERS.forEach(holder -> assertThat(records)
                        .as("%s, after %s", holder, cluster.failures)
                        .filteredOn(record -> record.key().equals(holder))
                        .extracting(ConsumerRecord::value)
                        .containsExactly(values)));
    }

    private void expectDeadLetters() {
        cluster.expect(cluster.id + "-dead-letters", letters -> {
            assertThat(letters)
                    .extracting(letter -> new String(
                            letter.headers()
                                    .lastHeader("__streams.errors.store")
                                    .value(),
                            UTF_8))
                    .doesNotHaveDuplicates()
                    .hasSize(HOLDERS.size());
            assertThat(letters).allSatisfy(letter -> {
                assertThat(letter.key()).startsWith("bad");
                assertThat(letter.value()).isEqualTo("bad");
                assertThat(letter.timestamp()).isEqualTo(START + 1_000);
                assertThat(letter.headers().lastHeader("__streams.errors.topic").value())
                        .isNull();
            });
        });
    }
}
