package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.errors.StreamsUncaughtExceptionHandler;
import dev.millrace.streams.state.HostInfo;
import dev.millrace.streams.state.QueryableStoreTypes;
import dev.millrace.streams.state.ReadOnlyKeyValueStore;
import dev.millrace.streams.status.TaskStatus;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import javax.management.ObjectName;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;

class ControlTest extends OnBroker {
    @Test
    void aPausedInstanceProcessesNothingUntilItIsResumed() {
        KafkaStreams streams = cluster.create(cluster.counting());
        streams.pause();
        cluster.send("key", "value");
        streams.start();
        cluster.awaitState(streams, KafkaStreams.State.RUNNING);
        eventually(() -> assertThat(metric(streams, "stream-thread-metrics", "poll-total"))
                .isGreaterThan(20));
        assertThat(streams.status().tasks()).extracting(TaskStatus::processed).containsOnly(0L);
        assertThat(streams.isPaused()).isTrue();
        streams.resume();
        cluster.expectValues("1");
    }

    @Test
    void threadsComeAndGoWithTheirMetrics() {
        KafkaStreams streams = cluster.running(cluster.counting());
        cluster.sendKeys(10);
        assertThat(streams.addStreamThread()).contains(cluster.id + "-2");
        eventually(() -> assertThat(streams.status().threads())
                .extracting(thread -> thread.tasks().size())
                .containsExactly(1, 1));
        assertThat(streams.removeStreamThread()).contains(cluster.id + "-2");
        cluster.sendKeys(10);
        cluster.expectCounts(10, 2);
        cluster.awaitState(streams, KafkaStreams.State.RUNNING);
        assertThat(streams.metrics().keySet()).noneMatch(name -> name.tags().containsValue(cluster.id + "-2"));
        streams.close();
        assertThat(streams.addStreamThread()).isEmpty();
    }

    @Test
    void metricsHaveKafkaStreamsNames() throws Exception {
        KafkaStreams streams = cluster.running(cluster.counting());
        cluster.sendKeys(10);
        eventually(() -> {
            assertThat(metric(streams, "stream-thread-metrics", "process-total"))
                    .isEqualTo(10);
            assertThat(metric(streams, "stream-task-metrics", "process-total")).isEqualTo(10);
            assertThat(metric(streams, "stream-state-metrics", "put-total")).isEqualTo(10);
            assertThat(metric(streams, "stream-thread-metrics", "commit-latency-avg"))
                    .isPositive();
            assertThat(metric(streams, "producer-metrics", "record-send-total")).isEqualTo(20);
        });
        ObjectName client = new ObjectName("kafka.streams:type=stream-metrics,client-id=" + cluster.id);
        assertThat(ManagementFactory.getPlatformMBeanServer().getAttribute(client, "alive-stream-threads"))
                .isEqualTo(1);
        streams.close();
        assertThat(ManagementFactory.getPlatformMBeanServer().isRegistered(client))
                .isFalse();
    }

    @Test
    void everyInstanceKnowsWhereEachKeyLives() {
        Map<HostInfo, KafkaStreams> instances = new HashMap<>();
        for (int port = 1; port <= 2; port++) {
            cluster.settings.put("application.server", "localhost:" + port);
            instances.put(new HostInfo("localhost", port), cluster.running(cluster.counting()));
        }
        cluster.sendKeys(10);
        cluster.expectCounts(10, 1);
        instances
                .values()
                .forEach(asked -> eventually(() -> {
                    assertThat(asked.streamsMetadataForStore("counts"))
                            .extracting(host -> host.topicPartitions().size())
                            .containsExactly(1, 1);
                    for (int i = 0; i < 10; i++) {
                        KafkaStreams owner =
                                instances.get(asked.queryMetadataForKey("counts", "key" + i, new StringSerializer())
                                        .activeHost());
                        assertThat(owner.store(StoreQueryParameters.fromNameAndType(
                                                "counts", QueryableStoreTypes.<String, Long>keyValueStore()))
                                        .get("key" + i))
                                .isOne();
                    }
                    assertThat(asked.queryMetadataForKey("unknown", "key", new StringSerializer()))
                            .isNull();
                    assertThat(asked.storePartitions("counts")).isEqualTo(2);
                    assertThat(asked.allLocalStorePartitionLags().get("counts").values())
                            .singleElement()
                            .satisfies(lag -> assertThat(lag.currentOffsetPosition())
                                    .isPositive()
                                    .isEqualTo(lag.endOffsetPosition()));
                }));
    }

    @Test
    void aReplacedThreadGoesOnFromTheLastCommit() {
        AtomicBoolean failed = new AtomicBoolean();
        KafkaStreams streams = cluster.create(failingIf(() -> !failed.getAndSet(true)));
        streams.setUncaughtExceptionHandler(
                failure -> StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.REPLACE_THREAD);
        cluster.send("key", "value");
        streams.start();
        cluster.expectValues("value");
        assertThat(metric(streams, "stream-metrics", "failed-stream-threads")).isOne();
    }

    @Test
    void oneInstanceCanStopThemAll() {
        KafkaStreams bystander = cluster.running(failingIf(() -> false));
        KafkaStreams failing = cluster.create(failingIf(() -> true));
        failing.setUncaughtExceptionHandler(
                failure -> StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_APPLICATION);
        failing.start();
        cluster.awaitState(failing, KafkaStreams.State.RUNNING);
        cluster.sendKeys(10);
        cluster.awaitState(failing, KafkaStreams.State.ERROR);
        cluster.awaitState(bystander, KafkaStreams.State.ERROR);
        assertThat(bystander.status().reason()).contains("SHUTDOWN_APPLICATION");
        cluster.running(failingIf(() -> false));
    }

    @Test
    void shuttingTheApplicationDownReachesAnInstanceThatIsBusyDuringTheRound() {
        String input = cluster.in + "-wide";
        Cluster.BROKER.createTopic(input, 3);
        StreamsBuilder builder = new StreamsBuilder();
        builder.<String, String>stream(input).foreach((key, value) -> Utils.sleep(Long.parseLong(value)));
        Topology topology = builder.build();
        KafkaStreams leader = cluster.running(topology);
        KafkaStreams busy = cluster.running(topology);
        KafkaStreams failing = cluster.create(topology);
        failing.setUncaughtExceptionHandler(
                failure -> StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse.SHUTDOWN_APPLICATION);
        failing.start();
        List<KafkaStreams> all = List.of(leader, busy, failing);
        Cluster.eventually(() -> assertThat(all)
                .allMatch(streams -> streams.state() == KafkaStreams.State.RUNNING
                        && streams.status().tasks().size() == 1));
        int slow = busy.status().tasks().get(0).id().partition();
        int bad = failing.status().tasks().get(0).id().partition();

        IntStream.range(0, 30).forEach(i -> cluster.send(new ProducerRecord<>(input, slow, "key", "700")));
        cluster.send(new ProducerRecord<>(input, bad, "key", "no number"));

        all.forEach(streams -> cluster.awaitState(streams, KafkaStreams.State.ERROR));
    }

    @Test
    void aMalformedJaasSettingIsNotQuoted() {
        cluster.settings.putAll(Map.of(
                "security.protocol",
                "SASL_PLAINTEXT",
                "sasl.mechanism",
                "PLAIN",
                "sasl.jaas.config",
                "org.apache.kafka.common.security.plain.PlainLoginModule required password=top hunter2;"));
        assertThat(Utils.stackTrace(cluster.failureOf(cluster.counting())))
                .contains("sasl.jaas.config")
                .doesNotContain("hunter2");
    }

    @Test
    void aListenerMayCloseTheInstanceFromAnyThread() {
        KafkaStreams streams = cluster.create(cluster.counting());
        List<Boolean> closed = new CopyOnWriteArrayList<>();
        streams.setStateListener((next, old) -> {
            if (next.hasStartedOrFinishedShuttingDown()) {
                closed.add(CompletableFuture.supplyAsync(() -> streams.close(Duration.ofSeconds(20)))
                        .join());
            }
        });
        streams.start();
        streams.close();
        eventually(() -> assertThat(closed).containsExactly(true, true));
    }

    @Test
    void aKeyIsNeverMissingWhileItsTaskMovesBetweenThreads() {
        KafkaStreams streams = cluster.running(cluster.counting());
        cluster.sendKeys(10);
        cluster.expectCounts(10, 1);
        ReadOnlyKeyValueStore<String, Long> store =
                streams.store(StoreQueryParameters.fromNameAndType("counts", QueryableStoreTypes.keyValueStore()));
        CompletableFuture<?> moves = CompletableFuture.runAsync(() -> {
            streams.addStreamThread();
            eventually(() -> assertThat(streams.status().threads())
                    .allMatch(thread ->
                            thread.tasks().size() == 1 && thread.state().equals("RUNNING")));
            streams.removeStreamThread();
            cluster.awaitState(streams, KafkaStreams.State.RUNNING);
        });
        for (int i = 0; !moves.isDone(); i++) {
            try {
                assertThat(store.get("key" + i % 10)).isOne();
            } catch (InvalidStateStoreException moving) {
                Utils.sleep(1);
            }
        }
        moves.join();
    }

    @Test
    void aVersionWithOneMoreTopicSharesTheGroupWithTheOldOne() {
        String added = cluster.in + "-added";
        Cluster.BROKER.createTopic(added, 2);
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in).to(cluster.out);
        builder.stream(added).to(cluster.out);
        KafkaStreams newer = cluster.running(builder.build());
        KafkaStreams older = cluster.running(failingIf(() -> false));
        eventually(() -> assertThat(List.of(
                        newer.status().tasks().size(), older.status().tasks().size()))
                .containsExactly(3, 1));
    }

    @Test
    void closingWhileJoiningLeavesNoMemberBehind() {
        cluster.settings.put("session.timeout.ms", 100_000);
        KafkaStreams resident = cluster.running(cluster.counting());
        for (int waitMs = 40; waitMs <= 200; waitMs += 40) {
            KafkaStreams visitor = cluster.start(cluster.counting());
            Utils.sleep(waitMs);
            visitor.close();
        }
        cluster.sendKeys(10);
        cluster.expectCounts(10, 1);
        cluster.awaitState(resident, KafkaStreams.State.RUNNING);
    }

    @Test
    void clientsThatPushNoMetricsHaveNoIds() {
        cluster.settings.put("enable.metrics.push", false);
        ClientInstanceIds ids = cluster.running(cluster.counting()).clientInstanceIds(Cluster.PATIENCE);
        assertThat(ids.consumerInstanceIds()).isEmpty();
        assertThatThrownBy(ids::adminInstanceId).hasMessageContaining("enable.metrics.push");
    }

    private Topology failingIf(BooleanSupplier fails) {
        StreamsBuilder builder = new StreamsBuilder();
        builder.stream(cluster.in)
                .peek((key, value) -> {
                    if (fails.getAsBoolean()) {
                        throw new IllegalStateException("planted");
                    }
                })
                .to(cluster.out);
        return builder.build();
    }

    private static double metric(KafkaStreams streams, String group, String name) {
        return streams.metrics().values().stream()
                .filter(metric -> metric.metricName().group().equals(group)
                        && metric.metricName().name().equals(name))
                .mapToDouble(metric -> ((Number) metric.metricValue()).doubleValue())
                .sum();
    }
}
