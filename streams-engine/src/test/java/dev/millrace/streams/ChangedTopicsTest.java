package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.status.TaskStatus;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Topics that grow, lose records or are made again. */
class ChangedTopicsTest extends OnBroker {
    @Test
    void anInputAboveARepartitionCanGrow() {
        cluster.settings.put("metadata.max.age.ms", 500);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .groupBy((key, value) -> key)
                .count()
                .toStream()
                .mapValues(count -> count.toString())
                .to(cluster.out);
        KafkaStreams streams = cluster.running(builder.build());
        cluster.send(new ProducerRecord<>(cluster.in, 0, "key", "value"));
        cluster.expectCounts(1, 1);

        grow();
        eventually(() -> assertThat(streams.status().tasks()).hasSize(5));
        cluster.send(new ProducerRecord<>(cluster.in, 2, "key", "value"));

        cluster.expectCounts(1, 2);
    }

    @Test
    void anInputOfAStoreCannot() {
        KafkaStreams streams = cluster.running(cluster.counting());

        grow();

        cluster.awaitState(streams, KafkaStreams.State.ERROR);
        assertThat(cluster.failures.get(0)).hasMessageContainingAll("counts", "from 2 to 3", "reset tool");
    }

    @Test
    void aGlobalTableReadsPartitionsThatAreAdded() {
        StreamsBuilder builder = new StreamsBuilder();
        builder.globalTable(cluster.in, Materialized.as("names"));
        KafkaStreams streams = cluster.running(builder.build());

        grow();
        cluster.send(new ProducerRecord<>(cluster.in, 2, "key", "value"));

        eventually(() -> assertThat(UpgradeTest.get(streams, "names", "key")).isEqualTo("value"));
    }

    @Test
    void aJoinWaitsWhileItsOtherSideIsMissing() {
        cluster.settings.putAll(Map.of("wait.for.cluster", true, "metadata.max.age.ms", 500));
        String names = cluster.in + "-names";
        Cluster.BROKER.createTopic(names, 2);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .leftJoin(builder.<String, String>table(names), (value, name) -> value + name)
                .to(cluster.out);
        KafkaStreams streams = cluster.running(builder.build());

        assertThat(Cluster.ADMIN.deleteTopics(List.of(names)).all()).succeedsWithin(Cluster.PATIENCE);
        eventually(() -> assertThat(streams.status().reason()).contains(names));
        eventually(() -> assertThat(streams.status().tasks())
                .allMatch(task -> task.state() == TaskStatus.State.STARTING
                        && task.partitions().size() == 1));
        cluster.send("key", "of ");
        streams.pause();
        Cluster.BROKER.createTopic(names, 2);
        cluster.send(new ProducerRecord<>(names, null, 1L, "key", "name"));
        streams.resume();

        cluster.expectValues("of name");
    }

    @Test
    void recordsThatWereDeletedUnreadStopItUntilAPolicyIsChosen() {
        cluster.send(new ProducerRecord<>(cluster.in, 0, "key", "read"));
        KafkaStreams first = cluster.running(cluster.counting());
        cluster.expectValues("1");
        first.close();
        cluster.send(new ProducerRecord<>(cluster.in, 0, "key", "deleted"));
        cluster.send(new ProducerRecord<>(cluster.in, 0, "key", "kept"));
        assertThat(Cluster.ADMIN
                        .deleteRecords(Map.of(new TopicPartition(cluster.in, 0), RecordsToDelete.beforeOffset(2)))
                        .all())
                .succeedsWithin(Cluster.PATIENCE);

        assertThat(cluster.failureOf(cluster.counting()))
                .hasMessageContainingAll("offset 1 of " + cluster.in, "auto.offset.reset=earliest");

        cluster.settings.put("auto.offset.reset", "earliest");
        cluster.running(cluster.counting());
        cluster.expectValues("1", "2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTopicThatIsMadeAgainUnderARunningApplicationStopsIt(boolean input) {
        KafkaStreams streams = cluster.running(cluster.counting());
        String topic = input ? cluster.in : cluster.id + "-counts-changelog";

        assertThat(Cluster.ADMIN.deleteTopics(List.of(topic)).all()).succeedsWithin(Cluster.PATIENCE);
        Cluster.BROKER.createTopic(topic, 2);

        cluster.awaitState(streams, KafkaStreams.State.ERROR);
        assertThat(cluster.failures.get(0)).hasMessageContaining(topic);
    }

    private void grow() {
        assertThat(Cluster.ADMIN
                        .createPartitions(Map.of(cluster.in, NewPartitions.increaseTo(3)))
                        .all())
                .succeedsWithin(Cluster.PATIENCE);
    }
}
