package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.GlobalKTable;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.KTable;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.Record;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import dev.millrace.streams.state.TimestampedKeyValueStore;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tables that are filled from a user's topic rather than from a changelog. */
class TablesOnBrokerTest extends OnBroker {
    @Test
    void aGlobalTableIsLoadedFromAllPartitionsBeforeAnyTaskRuns() {
        String names = namesTopic(3);
        IntStream.range(0, 30).forEach(i -> cluster.send(new ProducerRecord<>(names, "key" + i, "1")));
        cluster.sendKeys(30);
        StreamsBuilder builder = new StreamsBuilder();
        GlobalKTable<String, String> table = builder.globalTable(names, Materialized.as("names"));
        builder.<String, String>stream(cluster.in)
                .join(table, (key, value) -> key, (value, name) -> name)
                .to(cluster.out);
        KafkaStreams streams = cluster.start(builder.build());
        assertThat(names(streams).get("key29")).isEqualTo("1");
        cluster.expectCounts(30, 1);

        cluster.send(new ProducerRecord<>(names, "key29", null));
        eventually(() -> assertThat(names(streams).get("key29")).isNull());
    }

    @ParameterizedTest
    @CsvSource({"nothing, 1", "bookmark, 31", "rocksdb, 31", "topic, 1"})
    void aGlobalTableReadsOnFromItsFilesUnlessSomethingIsGone(String gone, long reads) throws Exception {
        String names = namesTopic(3);
        IntStream.range(0, 30).forEach(i -> cluster.send(new ProducerRecord<>(names, "key" + i, "1")));
        StreamsBuilder builder = new StreamsBuilder();
        AtomicLong read = new AtomicLong();
        builder.globalTable(names, Consumed.with((record, time) -> read.incrementAndGet()), Materialized.as("names"));
        Topology topology = builder.build();
        cluster.running(topology).close();
        if (gone.equals("topic")) {
            Cluster.ADMIN.deleteTopics(List.of(names)).all().get();
            namesTopic(3);
        }
        Utils.delete(directory
                .resolve(cluster.id + ".millrace/0/global-names")
                .resolve(gone)
                .toFile());
        cluster.send(new ProducerRecord<>(names, "key0", "2"));
        read.set(0);

        KafkaStreams streams = cluster.running(topology);

        assertThat(read).hasValue(reads);
        assertThat(names(streams).get("key0")).isEqualTo("2");
        assertThat(names(streams).get("key29")).isEqualTo(gone.equals("topic") ? null : "1");
    }

    @Test
    void underTheDeadLetterPolicyAGlobalTableSkipsWhatItCannotRead() {
        cluster.settings.put("errors.policy", "dead-letter");
        String names = namesTopic(1);
        cluster.send(new ProducerRecord<>(names, "bad", "no UUID"));
        cluster.send(new ProducerRecord<>(names, "good", new UUID(1, 2).toString()));
        StreamsBuilder builder = new StreamsBuilder();
        builder.globalTable(names, Consumed.with(Serdes.String(), Serdes.UUID()), Materialized.as("names"));

        assertThat(UpgradeTest.get(cluster.running(builder.build()), "names", "good"))
                .isEqualTo(new UUID(1, 2));
    }

    @Test
    void aTopologyOfOnlyAGlobalTableRunsWithoutWorkers() {
        String names = namesTopic(1);
        cluster.send(new ProducerRecord<>(names, "key", "value"));
        StreamsBuilder builder = new StreamsBuilder();
        builder.globalTable(names, Materialized.as("names"));
        KafkaStreams streams = cluster.running(builder.build());
        assertThat(names(streams).get("key")).isEqualTo("value");
        assertThat(streams.metadataForLocalThreads()).isEmpty();
    }

    @Test
    void aMissingGlobalTopicIsNamed() {
        StreamsBuilder builder = new StreamsBuilder();
        builder.globalTable("no-such-global");
        assertThat(cluster.failureOf(builder.build())).hasMessageContaining("no-such-global");
    }

    @Test
    void aTableIsRestoredFromItsSourceUpToTheCommittedOffset() throws Exception {
        cluster.settings.put("topology.optimization", "all");
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>table(cluster.in, Materialized.as("names"))
                .toStream()
                .to(cluster.out);
        Topology topology = builder.build(cluster.settings);
        cluster.send(new ProducerRecord<>(cluster.in, 0, "early", "1"));
        KafkaStreams first = cluster.running(topology);
        cluster.expectValues("1");
        first.close();
        first.cleanUp();

        cluster.send(new ProducerRecord<>(cluster.in, 0, "late", "1"));
        KafkaStreams second = cluster.create(topology);
        second.pause();
        second.start();
        cluster.awaitState(second, KafkaStreams.State.RUNNING);
        assertThat(names(second).get("early")).isEqualTo("1");
        assertThat(names(second).get("late")).isNull();
        second.resume();
        cluster.expectValues("1", "1");
        assertThat(Cluster.ADMIN.listTopics().names().get()).doesNotContain(cluster.id + "-names-changelog");
    }

    @Test
    void whatAProcessorWritesIntoTheCachedStoreAboveItIsCommittedOnClose() {
        cluster.settings.put("commit.interval.ms", 9_000);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>table(cluster.in, Materialized.as("names"))
                .toStream()
                .process(
                        () -> new ContextualProcessor<String, String, String, String>() {
                            @Override
                            public void process(Record<String, String> record) {
                                context().forward(record);
                                if (!record.key().equals("copy")) {
                                    context()
                                            .<TimestampedKeyValueStore<String, String>>getStateStore("names")
                                            .put("copy", ValueAndTimestamp.make("copied", record.timestamp()));
                                }
                            }
                        },
                        "names")
                .to(cluster.out, Produced.streamPartitioner((topic, key, value, count) -> Optional.of(Set.of(0))));
        KafkaStreams streams = cluster.running(builder.build());
        cluster.send("key", "value");
        eventually(() -> assertThat(names(streams).get("key")).isEqualTo("value"));
        streams.close();

        cluster.expectValues("value", "copied");
        cluster.expect(
                cluster.id + "-names-changelog",
                records -> assertThat(records).extracting(ConsumerRecord::key).containsExactly("key", "copy"));
    }

    @ParameterizedTest
    @CsvSource({"false", "true"})
    void aJoinFollowsTablesThatBothChangeInOneCommit(boolean counted) {
        String names = namesTopic(1);
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> both = builder.stream(names);
        KTable<String, String> lefts = both.mapValues(value -> value).toTable(Materialized.as("lefts"));
        KTable<String, String> rights = both.mapValues(value -> value).toTable(Materialized.as("rights"));
        KTable<String, String> joined = lefts.join(rights, String::concat);
        joined.toStream().to(cluster.out);
        if (counted) {
            joined.groupBy((key, pair) -> KeyValue.pair(pair, pair), Grouped.with(Serdes.String(), Serdes.String()))
                    .count(Materialized.as("pairs"));
        }

        KafkaStreams streams = cluster.running(builder.build());

        for (String value : Arrays.asList("a", "b", null)) {
            cluster.send(new ProducerRecord<>(names, "key", value));
            cluster.expect(
                    cluster.out,
                    records -> assertThat(records)
                            .last()
                            .extracting(ConsumerRecord::value)
                            .isEqualTo(value == null ? null : value + value));
            if (counted) {
                eventually(() -> assertThat(Stream.of("aa", "ab", "ba", "bb"))
                        .allSatisfy(pair -> assertThat(
                                        Objects.requireNonNullElse(UpgradeTest.get(streams, "pairs", pair), 0L))
                                .isEqualTo(pair.equals(value + value) ? 1L : 0L)));
            }
        }
    }

    private String namesTopic(int partitions) {
        Cluster.BROKER.createTopic(cluster.in + "-names", partitions);
        return cluster.in + "-names";
    }

    private static ReadOnlyKeyValueStore<String, String> names(KafkaStreams streams) {
        return streams.store(StoreQueryParameters.fromNameAndType("names", QueryableStoreTypes.keyValueStore()));
    }
}
