package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.InvalidStateStorePartitionException;
import dev.millrace.streams.kstream.KGroupedStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.processor.StandbyUpdateListener;
import dev.millrace.streams.processor.StateRestoreListener;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.state.KeyValueStore;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import dev.millrace.streams.status.TaskStatus;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.utils.Bytes;
import org.junit.jupiter.api.Test;

/** Standbys, warm-ups and old directories, with several instances on one host. */
class ScalingTest extends OnBroker {
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final AtomicLong restored = new AtomicLong();

    @Test
    void aNewInstanceWarmsUpBeforeItTakesATaskAndTheOldDirectoryGoes() {
        cluster.settings.putAll(Map.of("acceptable.recovery.lag", 0, "state.cleanup.delay.ms", 0));
        KafkaStreams earlier = cluster.running(cluster.counting());
        cluster.sendKeys(2_000);
        cluster.expectCounts(2_000, 1);
        earlier.close();
        KafkaStreams first = cluster.running(cluster.counting());

        KafkaStreams second = watched(cluster.counting());
        eventually(() -> assertThat(second.status().tasks())
                .extracting(TaskStatus::state)
                .containsExactly(TaskStatus.State.RUNNING));
        cluster.sendKeys(2_000);

        cluster.expectCounts(2_000, 2);
        assertThat(events).containsExactly("start", "PROMOTED");
        assertThat(restored).hasValue(0);
        TaskId kept = first.status().tasks().get(0).id();
        eventually(() -> assertThat(directory
                        .resolve(cluster.id + ".millrace/0")
                        .toFile()
                        .list((parent, name) -> name.startsWith("0_")))
                .containsExactly(kept.toString()));
    }

    @Test
    void aStandbyAnswersStaleQueriesAndTakesOverWithoutARestore() {
        cluster.settings.putAll(Map.of("num.standby.replicas", 1, "application.server", "first:1"));
        KafkaStreams first = cluster.running(cluster.counting());
        cluster.settings.put("application.server", "second:2");
        KafkaStreams second = watched(cluster.counting());
        eventually(() -> assertThat(List.of(first, second)).allSatisfy(streams -> {
            assertThat(streams.status().tasks()).hasSize(1);
            assertThat(streams.status().standbys()).singleElement().matches(standby -> !standby.warmUp());
        }));
        cluster.sendKeys(100);
        cluster.expectCounts(100, 1);

        StoreQueryParameters<ReadOnlyKeyValueStore<String, Long>> counts =
                StoreQueryParameters.fromNameAndType("counts", QueryableStoreTypes.keyValueStore());
        eventually(() -> assertThat(IntStream.range(0, 100))
                .allMatch(i ->
                        Objects.equals(second.store(counts.enableStaleStores()).get("key" + i), 1L)));
        int elsewhere = first.status().tasks().get(0).id().partition();
        assertThatThrownBy(() -> second.store(counts.withPartition(elsewhere)).get("key0"))
                .isInstanceOf(InvalidStateStorePartitionException.class);
        KeyQueryMetadata where =
                second.queryMetadataForKey("counts", "key0", Serdes.String().serializer());
        assertThat(where.standbyHosts()).hasSize(1).doesNotContain(where.activeHost());
        eventually(() -> assertThat(
                        second.allLocalStorePartitionLags().get("counts").values())
                .extracting(LagInfo::offsetLag)
                .containsExactly(0L, 0L));

        first.close();
        cluster.sendKeys(100);
        cluster.expectCounts(100, 2);
        assertThat(events).containsExactly("start", "PROMOTED");
        assertThat(restored).hasValue(0);
    }

    @Test
    void theStandbyOfATableStopsAtWhatItsOwnerHasProcessed() {
        cluster.settings.putAll(Map.of("num.standby.replicas", 1, "topology.optimization", "all"));
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>table(cluster.in, Materialized.as("names"))
                .toStream()
                .to(cluster.out);
        Topology topology = builder.build(cluster.settings);
        KafkaStreams first = cluster.running(topology);
        KafkaStreams second = cluster.start(topology);
        eventually(() -> assertThat(second.status().standbys()).hasSize(1));
        eventually(() -> assertThat(first.status().tasks()).hasSize(1));
        int partition = first.status().tasks().get(0).id().partition();
        StoreQueryParameters<ReadOnlyKeyValueStore<String, String>> names =
                StoreQueryParameters.<ReadOnlyKeyValueStore<String, String>>fromNameAndType(
                                "names", QueryableStoreTypes.keyValueStore())
                        .withPartition(partition)
                        .enableStaleStores();
        cluster.send(new ProducerRecord<>(cluster.in, partition, "key", "1"));
        cluster.expectValues("1");
        first.pause();
        eventually(() -> assertThat(first.status().threads().get(0).busy()).isPositive());
        cluster.send(new ProducerRecord<>(cluster.in, partition, "key", "2"));

        eventually(() -> assertThat(second.store(names).get("key")).isEqualTo("1"));
        first.resume();
        eventually(() -> assertThat(second.store(names).get("key")).isEqualTo("2"));
        first.close();
        cluster.send(new ProducerRecord<>(cluster.in, partition, "key", "3"));
        cluster.expectValues("1", "2", "3");
    }

    @Test
    void aStandbyDoesNotAnswerForAStoreWithLoggingOff() {
        cluster.settings.put("num.standby.replicas", 1);
        StreamsBuilder builder = new StreamsBuilder();
        KGroupedStream<String, String> grouped =
                builder.<String, String>stream(cluster.in).groupByKey();
        grouped.count(Materialized.as("logged"));
        grouped.count(Materialized.<String, Long, KeyValueStore<Bytes, byte[]>>as("unlogged")
                .withLoggingDisabled());
        cluster.running(builder.build());
        KafkaStreams second = cluster.start(builder.build());
        eventually(() -> assertThat(second.status())
                .matches(status ->
                        status.tasks().size() == 1 && status.standbys().size() == 1));
        int partition = second.status().standbys().get(0).id().partition();
        cluster.send(new ProducerRecord<>(cluster.in, partition, "key", "value"));
        Function<String, Object> stale =
                store -> second.store(StoreQueryParameters.fromNameAndType(store, QueryableStoreTypes.keyValueStore())
                                .withPartition(partition)
                                .enableStaleStores())
                        .get("key");

        eventually(() -> assertThat(stale.apply("logged")).isEqualTo(1L));
        assertThatThrownBy(() -> stale.apply("unlogged")).isInstanceOf(InvalidStateStorePartitionException.class);
    }

    private KafkaStreams watched(Topology topology) {
        KafkaStreams streams = cluster.create(topology);
        streams.setStandbyUpdateListener(new StandbyUpdateListener() {
            @Override
            public void onUpdateStart(TopicPartition partition, String store, long offset) {
                events.add("start");
            }

            @Override
            public void onBatchLoaded(
                    TopicPartition partition, String store, TaskId task, long offset, long size, long end) {}

            @Override
            public void onUpdateSuspended(
                    TopicPartition partition, String store, long offset, long end, SuspendReason reason) {
                events.add(reason.name());
            }
        });
        streams.setGlobalStateRestoreListener(new StateRestoreListener() {
            @Override
            public void onRestoreStart(TopicPartition partition, String store, long from, long to) {}

            @Override
            public void onBatchRestored(TopicPartition partition, String store, long offset, long size) {
                restored.addAndGet(size);
            }

            @Override
            public void onRestoreEnd(TopicPartition partition, String store, long total) {}
        });
        streams.start();
        return streams;
    }
}
