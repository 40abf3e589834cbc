package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.broker.DevBroker;
import dev.millrace.streams.errors.MissingSourceTopicException;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.state.QueryableStoreTypes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;

class BadInputTest extends OnBroker {
    @Test
    void aMissingSourceTopicIsNamedWithTheLineThatReadsIt() {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream("no-such-topic").to(cluster.out);
        assertThat(cluster.failureOf(builder.build()))
                .isInstanceOf(MissingSourceTopicException.class)
                .hasMessageContainingAll("no-such-topic", "BadInputTest.java:", "Create it");
    }

    @Test
    void aMissingSourceTopicCanBeWaitedFor() {
        cluster.settings.put("wait.for.cluster", true);
        String late = cluster.in + "-late";
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(late).to(cluster.out);
        KafkaStreams streams = cluster.start(builder.build());
        eventually(() -> assertThat(streams.status().reason()).contains(late));
        Cluster.BROKER.createTopic(late, 1);
        cluster.send(new ProducerRecord<>(late, "key", "arrived"));
        cluster.expectValues("arrived");
        eventually(() -> assertThat(streams.status().reason()).isNull());
    }

    @Test
    void aMissingSinkTopicIsNamedAndNothingIsLost() {
        cluster.settings.put("max.block.ms", 1_000);
        String late = cluster.out + "-late";
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in).to(late);
        cluster.send("key", "kept");
        assertThat(cluster.failureOf(builder.build())).hasMessageContainingAll(late, "Create it");
        Cluster.BROKER.createTopic(late, 1);
        cluster.start(builder.build());
        cluster.expect(
                late,
                records -> assertThat(records).extracting(ConsumerRecord::value).containsExactly("kept"));
    }

    @Test
    void aJoinOfUnequalTopicsNamesBoth() {
        String wide = cluster.in + "-wide";
        Cluster.BROKER.createTopic(wide, 3);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .join(builder.<String, String>table(wide), (left, right) -> left + right)
                .to(cluster.out);
        assertThat(cluster.failureOf(builder.build()))
                .isInstanceOf(TopologyException.class)
                .hasMessageContainingAll(cluster.in + "\" (2 partitions)", wide + "\" (3 partitions)", "repartition()");
    }

    @Test
    void anUnreadableRecordIsLocatedButNotQuotedOrSkipped() {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in, Consumed.with(Serdes.String(), Serdes.Long()))
                .foreach((key, value) -> {});
        cluster.send(new ProducerRecord<>(cluster.in, 1, "key", "a secret value"));
        assertThat(cluster.failureOf(builder.build()))
                .isInstanceOf(StreamsException.class)
                .hasMessageContainingAll(cluster.in, "partition 1, offset 0", "LongDeserializer")
                .hasMessageNotContaining("secret");
        cluster.start(cluster.counting());
        cluster.expectValues("1");
    }

    @Test
    void aRecordThatIsTooLargeNamesItsTopic() {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in).mapValues(value -> "x".repeat(2 << 20)).to(cluster.out);
        cluster.send("key", "value");
        assertThat(cluster.failureOf(builder.build()))
                .isInstanceOf(StreamsException.class)
                .hasMessageContainingAll(cluster.out, "max.request.size");
    }

    @Test
    void aChangelogOfAnotherSizeIsRefused() {
        Cluster.BROKER.createTopic(cluster.id + "-counts-changelog", 5, Map.of("cleanup.policy", "compact"));
        assertThat(cluster.failureOf(cluster.counting()))
                .hasMessageContainingAll("counts-changelog", "has 5 partitions", "call for 2");
    }

    @Test
    void aClusterWithoutTransactionsIsReportedWithBothRemedies() {
        try (DevBroker single = DevBroker.builder()
                .setting("transaction.state.log.replication.factor", "3")
                .start()) {
            single.createTopic(cluster.in, 1);
            single.createTopic(cluster.out, 1);
            cluster.settings.put("bootstrap.servers", single.bootstrapServers());
            assertThat(cluster.failureOf(cluster.counting()))
                    .hasMessageContainingAll("transaction.state.log.replication.factor", "at_least_once");
            cluster.settings.put("processing.guarantee", "at_least_once");
            cluster.running(cluster.counting()).close();
        }
    }

    @Test
    void aClusterWithoutGroupsIsReportedUnderAtLeastOnceToo() {
        try (DevBroker single = DevBroker.builder()
                .setting("offsets.topic.replication.factor", "3")
                .start()) {
            cluster.settings.putAll(
                    Map.of("bootstrap.servers", single.bootstrapServers(), "processing.guarantee", "at_least_once"));
            assertThat(cluster.failureOf(cluster.counting())).hasMessageContaining("offsets.topic.replication.factor");
        }
    }

    @Test
    void aDeletedSinkIsReportedAndDoesNotHoldUpClosing() {
        KafkaStreams streams = cluster.running(cluster.counting());
        cluster.send("key", "value");
        cluster.expectValues("1");
        assertThat(Cluster.ADMIN.deleteTopics(List.of(cluster.out)).all()).succeedsWithin(Cluster.PATIENCE);
        cluster.send("key", "value");
        eventually(() -> assertThat(streams.status().reason()).contains(cluster.out));
        assertThat(streams.close(Duration.ofSeconds(20))).isTrue();
    }

    @Test
    void aTransactionTimeoutThatTheBrokerRefusesIsNamed() {
        cluster.settings.put("transaction.timeout.ms", 1_000_000);
        assertThat(cluster.failureOf(cluster.counting())).hasMessageContainingAll("transaction.timeout.ms", "Lower");
    }

    @Test
    void queriesAnswerAndCloseReturnsWhileTheBrokerIsDown() {
        KafkaStreams streams;
        try (DevBroker doomed = DevBroker.start();
                Producer<String, String> producer = new KafkaProducer<>(
                        Map.of("bootstrap.servers", doomed.bootstrapServers()),
                        new StringSerializer(),
                        new StringSerializer())) {
            doomed.createTopic(cluster.in, 1);
            doomed.createTopic(cluster.out, 1);
            cluster.settings.put("bootstrap.servers", doomed.bootstrapServers());
            cluster.settings.put("commit.interval.ms", 5_000);
            streams = cluster.running(cluster.counting());
            assertThat(producer.send(new ProducerRecord<>(cluster.in, "key", "value")))
                    .succeedsWithin(Cluster.PATIENCE);
            eventually(() -> assertThat(countOf(streams)).isEqualTo(1));
        }
        eventually(() -> assertThat(streams.status().reason()).contains("do not answer"));
        assertThat(countOf(streams)).isEqualTo(1);
        assertThat(streams.close(Duration.ofSeconds(20))).isTrue();
    }

    private static Long countOf(KafkaStreams streams) {
        return streams.store(StoreQueryParameters.fromNameAndType(
                        "counts", QueryableStoreTypes.<String, Long>keyValueStore()))
                .get("key");
    }

    @Test
    void aBudgetThatTheHeapCannotHoldIsRefused() {
        cluster.settings.put("state.heap.max.bytes", Runtime.getRuntime().maxMemory());

        assertThatThrownBy(() -> cluster.create(cluster.counting()))
                .hasMessageContainingAll("state.heap.max.bytes", "-Xmx");
    }
}
