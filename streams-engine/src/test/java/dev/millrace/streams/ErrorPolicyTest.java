package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.LogAndContinueProcessingExceptionHandler;
import dev.millrace.streams.errors.LogAndContinueProductionExceptionHandler;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorPolicyTest extends OnBroker {
    private final AtomicInteger failuresLeft = new AtomicInteger(Integer.MAX_VALUE);

    @ParameterizedTest
    @CsvSource({"exactly_once_v2,0", "exactly_once_v2,1", "at_least_once,0", "at_least_once,1"})
    void aRecordThatFailsFiveTimesIsCountedOnce(String guarantee, int cache) {
        cluster.settings.putAll(Map.of(
                "errors.policy", "retry", "processing.guarantee", guarantee, "statestore.cache.max.bytes", cache));
        failuresLeft.set(5);
        send("good", "bad", "good");
        KafkaStreams streams = cluster.start(countingThenFailing());
        eventually(() -> assertThat(counts(streams)).isEqualTo(Map.of("good", 2L, "bad", 1L)));
        cluster.expect(
                cluster.out,
                records -> assertThat(records)
                        .filteredOn(record -> record.key().equals("bad"))
                        .extracting(ConsumerRecord::value)
                        .containsExactly("1"));
        assertThat(failuresLeft.get()).isNegative();
        eventually(() -> assertThat(streams.status().tasks())
                .extracting(TaskStatus::failure)
                .containsOnlyNulls());
    }

    @Test
    void aHeldTaskLetsOthersGoOnUntilItsRecordIsDeadLettered() {
        cluster.settings.put("errors.policy", "retry");
        send("good", "bad", "later");
        KafkaStreams streams = cluster.start(countingThenFailing());
        eventually(() -> assertThat(failureOf(streams))
                .isNotNull()
                .extracting(TaskStatus.Failure::topic, TaskStatus.Failure::partition, TaskStatus.Failure::offset)
                .containsExactly(cluster.in, 0, 1L));
        cluster.send(new ProducerRecord<>(cluster.in, 1, "other", "value"));
        cluster.expect(
                cluster.out,
                records ->
                        assertThat(records).extracting(ConsumerRecord::key).containsExactlyInAnyOrder("good", "other"));

        assertThat(streams.deadLetter(new TaskId(0, 1))).isFalse();
        assertThat(streams.deadLetter(new TaskId(0, 0))).isTrue();
        eventually(() -> assertThat(counts(streams)).containsOnlyKeys("good", "other", "later"));
        expectDeadLetters("bad");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void deadLettersLeaveNoCountAndNoOutput(int cache) {
        cluster.settings.putAll(Map.of("errors.policy", "dead-letter", "statestore.cache.max.bytes", cache));
        send("good", "bad1", "good", "bad2", "bad3", "good");
        KafkaStreams streams = cluster.start(countingThenFailing());
        eventually(() -> assertThat(counts(streams)).isEqualTo(Map.of("good", 3L)));
        expectDeadLetters("bad1", "bad2", "bad3");
        // Each failure has rolled the task back.
        eventually(() -> assertThat(streams.status().tasks().get(0))
                .extracting(TaskStatus::processed, TaskStatus::dropped)
                .containsExactly(6L, Map.of("dead-lettered", 3L)));
        cluster.expect(
                cluster.out,
                records -> assertThat(records).extracting(ConsumerRecord::key).containsOnly("good"));
    }

    @Test
    void onePolicyCoversReadingProcessingAndWriting() {
        cluster.settings.putAll(Map.of("errors.policy", "dead-letter", "errors.dead.letter.dropped", true));
        String compacted = cluster.out + "-compacted";
        Cluster.BROKER.createTopic(compacted, 1, Map.of("cleanup.policy", "compact"));
        Deserializer<String> picky = (topic, bytes) -> failOn("unreadable", new String(bytes, UTF_8));
        Serializer<String> fussy =
                (topic, text) -> failOn("unserializable", text).getBytes(UTF_8);
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> input =
                builder.stream(cluster.in, Consumed.with(Serdes.String(), Serdes.serdeFrom(fussy, picky)));
        input.to(cluster.out, Produced.valueSerde(Serdes.String()));
        input.map((key, value) -> KeyValue.pair(
                        key.equals("keyless") ? null : key,
                        key.equals("large") ? "x".repeat(2 << 20) : failOn("unprocessable", value)))
                .to(compacted, Produced.valueSerde(Serdes.serdeFrom(fussy, picky)));
        input.selectKey((key, value) -> key.equals("dropped") ? null : key).repartition();
        send("unreadable", "unprocessable", "good", "unserializable", "large", "keyless", "dropped");
        KafkaStreams streams = cluster.start(builder.build());
        expectDeadLetters("unreadable", "unprocessable", "unserializable", "large", "keyless", "dropped");
        expectOutput("good", "dropped");
        eventually(() -> assertThat(streams.status().tasks().get(0).dropped())
                .isEqualTo(Map.of("dead-lettered", 5L, "null-key", 1L)));
    }

    @Test
    void aFailingPunctuatorIsTriedAgainWithoutItsOutput() {
        cluster.settings.put("errors.policy", "dead-letter");
        failuresLeft.set(3);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .process(() -> new ContextualProcessor<String, String, String, String>() {
                    @Override
                    public void init(ProcessorContext<String, String> context) {
                        context.schedule(Duration.ofDays(1), PunctuationType.STREAM_TIME, now -> {
                            context.forward(new Record<>("tick", "tick", now));
                            failIfBad("bad");
                        });
                    }

                    @Override
                    public void process(Record<String, String> record) {}
                })
                .to(cluster.out);
        send("good");
        KafkaStreams streams = cluster.start(builder.build());
        cluster.expectValues("tick");
        assertThat(failuresLeft.get()).isNegative();
        eventually(() -> assertThat(failureOf(streams)).isNull());
    }

    @Test
    void aLargeRecordsDeadLetterFitsItsTopicAndIsNotReadByAPattern() {
        cluster.settings.putAll(Map.of("errors.policy", "dead-letter", "metadata.max.age.ms", 100));
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(Pattern.compile(cluster.in + "|" + cluster.id + "-.*"))
                .mapValues(value -> "" + Integer.parseInt(value))
                .to(cluster.out);
        List.of(400_000, 1_047_000, 1_048_400).forEach(size -> cluster.send("key", "x".repeat(size)));
        cluster.send("key", "7");
        KafkaStreams streams = cluster.start(builder.build());

        expectOutput("7");
        cluster.expect(
                cluster.id + "-dead-letters",
                letters -> assertThat(letters)
                        .extracting(letter -> letter.serializedValueSize() + " "
                                + Stream.of("stacktrace", "omitted")
                                        .filter(name -> letter.headers().lastHeader("__streams.errors." + name) != null)
                                        .toList())
                        .containsExactly("400000 [stacktrace]", "1047000 []", "-1 [stacktrace, omitted]"));
        assertThat(streams.status().tasks())
                .flatExtracting(TaskStatus::partitions)
                .extracting(TaskStatus.Partition::topic)
                .containsOnly(cluster.in);
    }

    @Test
    void theDeadLetterTopicIsRefusedAsASource() {
        cluster.settings.put("errors.policy", "retry");
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.id + "-dead-letters").to(cluster.out);

        assertThatThrownBy(() -> cluster.create(builder.build()))
                .hasMessageContainingAll("ErrorPolicyTest.java:", "errors.dead.letter.queue.topic.name");
    }

    @Test
    void aMissingSinkIsNotBlamedOnARecord() {
        cluster.settings.putAll(Map.of("errors.policy", "dead-letter", "wait.for.cluster", true, "max.block.ms", 500));
        String late = cluster.out + "-late";
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in).to(late);
        send("kept");
        KafkaStreams streams = cluster.start(builder.build());
        eventually(() -> assertThat(streams.status().reason()).contains(late));
        Cluster.BROKER.createTopic(late, 1);
        cluster.expect(
                late,
                records -> assertThat(records).extracting(ConsumerRecord::value).containsExactly("kept"));
    }

    @Test
    void kafkasHandlersSkipAndKeepEarlierEffects() {
        cluster.settings.putAll(Map.of(
                "processing.exception.handler",
                LogAndContinueProcessingExceptionHandler.class,
                "production.exception.handler",
                LogAndContinueProductionExceptionHandler.class,
                "errors.dead.letter.queue.topic.name",
                cluster.id + "-dead-letters"));
        Cluster.BROKER.createTopic(cluster.id + "-dead-letters", 1);
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> input = builder.stream(cluster.in);
        input.mapValues(value -> value.equals("large") ? "x".repeat(2 << 20) : value)
                .to(cluster.out);
        input.foreach((key, value) -> failIfBad(key));
        send("bad", "large", "good");
        cluster.start(builder.build());
        expectOutput("bad", "good");
        expectDeadLetters("bad", "large");
    }

    /** Counts by key and writes the count, after which a key that starts with "bad" throws. */
    private Topology countingThenFailing() {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> counts = builder.<String, String>stream(cluster.in)
                .groupByKey()
                .count(Materialized.as("counts"))
                .toStream()
                .mapValues(count -> count.toString());
        counts.foreach((key, count) -> failIfBad(key));
        counts.to(cluster.out);
        return builder.build();
    }

    private void failIfBad(String key) {
        if (key.startsWith("bad") && failuresLeft.getAndDecrement() > 0) {
            throw new IllegalStateException("planted");
        }
    }

    private static String failOn(String bad, String text) {
        if (text.equals(bad)) {
            throw new IllegalStateException("planted");
        }
        return text;
    }

    private void send(String... keys) {
        List.of(keys).forEach(key -> cluster.send(new ProducerRecord<>(cluster.in, 0, key, key)));
    }

    private void expectOutput(String... values) {
        cluster.expect(
                cluster.out,
                records -> assertThat(records).extracting(ConsumerRecord::value).containsExactlyInAnyOrder(values));
    }

    private void expectDeadLetters(String... values) {
        cluster.expect(cluster.id + "-dead-letters", records -> {
            assertThat(records)
                    .as("after %s", cluster.failures)
                    .extracting(ConsumerRecord::value)
                    .containsExactly(values);
            assertThat(records)
                    .allSatisfy(record -> assertThat(record.headers()
                                    .lastHeader("__streams.errors.topic")
                                    .value())
                            .asString(UTF_8)
                            .isEqualTo(cluster.in));
        });
    }

    private static TaskStatus.Failure failureOf(KafkaStreams streams) {
        assertThat(streams.status().tasks()).isNotEmpty();
        return streams.status().tasks().get(0).failure();
    }

    private static Map<String, Long> counts(KafkaStreams streams) {
        Map<String, Long> counts = new HashMap<>();
        try (KeyValueIterator<String, Long> rows = streams.store(StoreQueryParameters.fromNameAndType(
                        "counts", QueryableStoreTypes.<String, Long>keyValueStore()))
                .all()) {
            rows.forEachRemaining(row -> counts.put(row.key, row.value));
        }
        return counts;
    }
}
