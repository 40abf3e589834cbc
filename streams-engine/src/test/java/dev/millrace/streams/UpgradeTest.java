package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.QueryableStoreTypes;
import java.nio.file.Path;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

/** Another version of the program starts on the same state, or beside the first. */
class UpgradeTest extends OnBroker {
    @Test
    void aRenamedGlobalStoreIsLoadedAgain() {
        cluster.send("key", "value");
        cluster.running(global("old")).close();

        assertThat(get(cluster.running(global("new")), "new", "key")).isEqualTo("value");
        assertThat(directory.resolve(cluster.id + ".millrace/0/global-old")).doesNotExist();
    }

    @Test
    void nothingIsRepartitionedToATopicThatTheLeaderDoesNotRead() {
        cluster.running(regrouped("new"));
        KafkaStreams old = cluster.running(regrouped("old"));

        cluster.sendKeys(100);

        cluster.expectCounts(100, 1);
        assertThat(old.status().tasks()).isEmpty();
    }

    @Test
    void aVersionThatHasDroppedTheStoreNeedsNoWarmUp() {
        cluster.settings.put("topology.guard.enabled", false);
        cluster.settings.put("acceptable.recovery.lag", 10);
        cluster.running(cluster.counting());
        cluster.sendKeys(200);
        cluster.expectCounts(200, 1);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in).to(cluster.out);

        KafkaStreams next = cluster.start(builder.build());

        eventually(() -> assertThat(next.status())
                .matches(status -> status.ready() && status.tasks().size() == 1));
    }

    @Test
    void aStoreWithNoOtherCopyOutlivesAVersionThatDoesNotKnowIt() {
        cluster.settings.put("topology.guard.enabled", false);
        cluster.settings.put("state.cleanup.delay.ms", 0);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in)
                .groupByKey()
                .count(Materialized.<Object, Long, KeyValueStore<Bytes, byte[]>>as("counts")
                        .withLoggingDisabled())
                .toStream()
                .mapValues(count -> count.toString())
                .to(cluster.out);
        KafkaStreams first = cluster.running(builder.build());
        cluster.sendKeys(20);
        cluster.expectCounts(20, 1);
        first.close();

        String other = cluster.in + "-other";
        Cluster.BROKER.createTopic(other, 1);
        StreamsBuilder edited = new StreamsBuilder();
        edited.stream(other).foreach((key, value) -> {});
        Path swept = directory.resolve(cluster.id + ".millrace/0/0_9");
        assertThat(swept.toFile().mkdir()).isTrue();
        KafkaStreams second = cluster.running(edited.build());
        eventually(() -> assertThat(swept).doesNotExist());
        second.close();

        cluster.running(builder.build());
        cluster.sendKeys(20);
        cluster.expectCounts(20, 2);
    }

    @Test
    void aRestartWithAnotherTopologyDoesNotRunItsPredecessorsTasks() {
        cluster.settings.put("session.timeout.ms", 100_000);
        cluster.running(cluster.counting())
                .close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.REMAIN_IN_GROUP));

        cluster.running(regrouped("keys"));
        cluster.sendKeys(20);

        cluster.expectCounts(20, 1);
    }

    static Object get(KafkaStreams streams, String store, String key) {
        return streams.store(StoreQueryParameters.fromNameAndType(store, QueryableStoreTypes.keyValueStore()))
                .get(key);
    }

    private Topology global(String store) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.globalTable(cluster.in, Materialized.as(store));
        return builder.build();
    }

    private Topology regrouped(String name) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(cluster.in)
                .groupBy((key, value) -> key, Grouped.as(name))
                .count(Materialized.as("counts"))
                .toStream()
                .mapValues(count -> count.toString())
                .to(cluster.out);
        return builder.build();
    }
}
