package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.KafkaStreams.State;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RunningTest extends OnBroker {
    @ParameterizedTest
    @ValueSource(strings = {"exactly_once_v2", "at_least_once"})
    void countsAnswersQueriesAndGoesThroughItsStates(String guarantee) {
        cluster.settings.put("processing.guarantee", guarantee);
        KafkaStreams streams = cluster.create(cluster.counting());
        List<State> states = new CopyOnWriteArrayList<>();
        streams.setStateListener((now, before) -> states.add(now));
        streams.start();
        cluster.sendKeys(100);
        cluster.sendKeys(100);
        cluster.expectCounts(100, 2);

        ReadOnlyKeyValueStore<String, Long> counts =
                streams.store(StoreQueryParameters.fromNameAndType("counts", QueryableStoreTypes.keyValueStore()));
        assertThat(counts.get("key7")).isEqualTo(2);
        assertThat(counts.get("absent")).isNull();
        assertThat(counts.all()).toIterable().hasSize(100);
        eventually(() -> assertThat(streams.status().tasks())
                .hasSize(2)
                .allSatisfy(task -> assertThat(task.partitions().get(0).lag()).isZero()));
        assertThat(streams.metadataForLocalThreads())
                .singleElement()
                .satisfies(thread -> assertThat(thread.activeTasks()).hasSize(2));

        streams.close();
        assertThat(states).containsExactly(State.REBALANCING, State.RUNNING, State.PENDING_SHUTDOWN, State.NOT_RUNNING);
        assertThatThrownBy(() -> counts.get("key7")).isInstanceOf(InvalidStateStoreException.class);
    }

    @Test
    void aRestartReplaysNothingAndACleanUpReplaysEverything() {
        cluster.sendKeys(500);
        KafkaStreams first = cluster.start(cluster.counting());
        cluster.expectCounts(500, 1);
        first.close();

        assertThat(restoredByRun(2, false)).isZero();
        assertThat(restoredByRun(3, true)).isEqualTo(1_000);
    }

    @Test
    void threadsAndInstancesShareTheTasksAndASurvivorTakesOver() {
        cluster.settings.put("num.stream.threads", 2);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .groupBy((key, value) -> key)
                .count()
                .toStream()
                .mapValues(count -> count.toString())
                .to(cluster.out);
        Topology topology = builder.build();
        KafkaStreams first = cluster.running(topology);
        cluster.sendKeys(2_000);
        KafkaStreams second = cluster.start(topology);
        cluster.sendKeys(2_000);
        eventually(() -> assertThat(List.of(first, second)).allSatisfy(streams -> {
            assertThat(streams.state()).isEqualTo(State.RUNNING);
            assertThat(streams.status().threads())
                    .allSatisfy(thread -> assertThat(thread.tasks()).hasSize(1));
        }));
        cluster.sendKeys(2_000);
        first.close();
        cluster.sendKeys(2_000);
        cluster.expectCounts(2_000, 4);
        assertThat(second.status().tasks()).hasSize(4);
    }

    @Test
    void stateBeyondTheBudgetSpillsToDisk() throws IOException {
        cluster.settings.put("state.heap.max.bytes", 200_000);
        cluster.sendKeys(20_000);
        cluster.sendKeys(20_000);
        cluster.start(cluster.counting());
        cluster.expectCounts(20_000, 2);
        try (Stream<Path> files = Files.walk(directory)) {
            assertThat(files).anyMatch(file -> file.toString().endsWith(".sst"));
        }
    }

    @Test
    void internalTopicsAreCreatedAndRepartitionTopicsPurged() throws Exception {
        cluster.settings.put("repartition.purge.interval.ms", 0);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .groupBy((key, value) -> value, Grouped.as("by-value"))
                .windowedBy(TimeWindows.ofSizeWithNoGrace(Duration.ofMinutes(1)))
                .count(Materialized.as("minutes"));
        cluster.running(builder.build());
        cluster.sendKeys(50);

        ConfigResource changelog = new ConfigResource(ConfigResource.Type.TOPIC, cluster.id + "-minutes-changelog");
        Config found =
                Cluster.ADMIN.describeConfigs(List.of(changelog)).all().get().get(changelog);
        assertThat(found.get("cleanup.policy").value()).isEqualTo("compact,delete");
        assertThat(found.get("retention.ms").value()).isEqualTo("86460000");
        String repartition = cluster.id + "-by-value-repartition";
        Map<TopicPartition, OffsetSpec> starts = Map.of(
                new TopicPartition(repartition, 0),
                OffsetSpec.earliest(),
                new TopicPartition(repartition, 1),
                OffsetSpec.earliest());
        eventually(() -> assertThat(Cluster.ADMIN.listOffsets(starts).all().get().values().stream()
                        .mapToLong(start -> start.offset())
                        .sum())
                .isGreaterThanOrEqualTo(50));
    }

    @Test
    void aPatternPicksUpANewTopic() {
        cluster.settings.put("metadata.max.age.ms", 200);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(Pattern.compile(cluster.in + "-.*")).to(cluster.out);
        cluster.running(builder.build());
        Cluster.BROKER.createTopic(cluster.in + "-late", 3);
        cluster.send(new ProducerRecord<>(cluster.in + "-late", 2, "key", "found"));
        cluster.expectValues("found");
    }

    @Test
    void aPunctuatorsOutputIsCommittedWithNoInput() {
        Topology topology = new Topology()
                .addSource("in", cluster.in)
                .addProcessor(
                        "tick",
                        () -> new Processor<String, String, String, String>() {
                            private boolean done;

                            @Override
                            public void init(ProcessorContext<String, String> context) {
                                context.schedule(Duration.ofMillis(10), PunctuationType.WALL_CLOCK_TIME, now -> {
                                    if (!done) {
                                        context.forward(new Record<>("key", "tick", now));
                                    }
                                    done = true;
                                });
                            }

                            @Override
                            public void process(Record<String, String> record) {}
                        },
                        "in")
                .addSink("out", cluster.out, "tick");
        cluster.start(topology);
        cluster.expectValues("tick", "tick");
    }

    @Test
    void aSerializerMayReuseItsBuffer() {
        byte[] buffer = new byte[1];
        Serializer<String> reusing = (topic, text) -> {
            buffer[0] = (byte) text.charAt(0);
            return buffer;
        };
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .flatMapValues(value -> List.of("a", "b", "c"))
                .to(cluster.out, Produced.valueSerde(Serdes.serdeFrom(reusing, new StringDeserializer())));
        cluster.send("key", "value");
        cluster.start(builder.build());
        cluster.expectValues("a", "b", "c");
    }

    @Test
    void aSlowStepBelowACachedTableDoesNotOutlastItsTransaction() {
        cluster.settings.put("transaction.timeout.ms", 3_000);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .groupByKey()
                .count()
                .toStream()
                .peek((key, count) -> Utils.sleep(1))
                .mapValues(count -> count.toString())
                .to(cluster.out);
        cluster.sendKeys(5_000);
        cluster.start(builder.build());
        cluster.expectCounts(5_000, 1);
    }

    @Test
    void everyRecordThatFitsALowTopicLimitArrives() {
        String narrow = cluster.out + "-narrow";
        Cluster.BROKER.createTopic(narrow, 1, Map.of("max.message.bytes", "4000"));
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in).mapValues(value -> "x".repeat(1_500)).to(narrow);
        cluster.sendKeys(300);
        cluster.start(builder.build());
        cluster.expect(narrow, records -> assertThat(records.size()).isEqualTo(300));
    }

    @Test
    void slowRecordsTripNeitherThePollNorTheTransactionTimeout() {
        cluster.settings.put("max.poll.interval.ms", 2_000);
        cluster.settings.put("transaction.timeout.ms", 2_000);
        AtomicInteger calls = new AtomicInteger();
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in)
                .peek((key, value) -> {
                    calls.incrementAndGet();
                    Utils.sleep(150);
                })
                .to(cluster.out);
        cluster.sendKeys(30);
        cluster.start(builder.build());
        cluster.expect(cluster.out, records -> assertThat(records).hasSize(30));
        assertThat(calls).hasValue(30);
    }

    @Test
    void aStoreWithoutAChangelogCountsOnceThroughAFailure() {
        AtomicBoolean fails = new AtomicBoolean(true);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .groupByKey()
                .count(Materialized.<String, Long, KeyValueStore<Bytes, byte[]>>as("counts")
                        .withLoggingDisabled()
                        .withCachingDisabled())
                .toStream()
                .mapValues(count -> {
                    if (count == 2 && fails.getAndSet(false)) {
                        throw new IllegalStateException();
                    }
                    return count.toString();
                })
                .to(cluster.out);
        KafkaStreams streams = cluster.create(builder.build());
        streams.setUncaughtExceptionHandler(
                failure -> StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.REPLACE_THREAD);
        streams.start();
        cluster.send("key", "value");
        cluster.expectValues("1");
        cluster.send("key", "value");
        cluster.expectValues("1", "2");
        assertThat(fails).isFalse();
    }

    private long restoredByRun(int expectedCount, boolean cleanUp) {
        AtomicLong restored = new AtomicLong();
        KafkaStreams streams = cluster.create(cluster.counting());
        streams.setGlobalStateRestoreListener(new StateRestoreListener() {
            @Override
            public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

            @Override
            public void onBatchRestored(TopicPartition partition, String store, long last, long count) {}

            @Override
            public void onRestoreEnd(TopicPartition partition, String store, long total) {
                restored.addAndGet(total);
            }
        });
        if (cleanUp) {
            streams.cleanUp();
        }
        streams.start();
        cluster.sendKeys(500);
        cluster.expectCounts(500, expectedCount);
        streams.close();
        return restored.get();
    }
}
