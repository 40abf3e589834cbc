package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.state.KeyValueStore;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code mapValuesConcurrently} among commits, failures and restarts. */
class ConcurrentCallsOnBrokerTest extends OnBroker {
    private final StreamsBuilder builder = new StreamsBuilder();

    @Test
    void aCommitNeitherWaitsForACallNorCoversItsRecord() {
        CompletableFuture<Void> answer = new CompletableFuture<>();
        AtomicInteger calls = new AtomicInteger();
        KStream<String, String> input = builder.stream(cluster.in);
        input.groupByKey()
                .count(Materialized.as("beside"))
                .toStream()
                .mapValues(count -> "count " + count)
                .to(cluster.out);
        input.mapValuesConcurrently(
                        (key, value) -> {
                            calls.incrementAndGet();
                            if (value.equals("2")) {
                                assertThat(answer).succeedsWithin(Cluster.PATIENCE);
                            }
                            return value;
                        },
                        10)
                .to(cluster.out);
        send(100, 1_000);
        Topology topology = builder.build();
        KafkaStreams first = cluster.start(topology);

        expectInAnyOrder(List.of("0", "1", "count 1", "count 1"));
        eventually(() -> assertThat(calls).hasValue(12));
        first.close();
        answer.complete(null);
        cluster.start(topology);

        expectInAnyOrder(IntStream.range(0, 200)
                .mapToObj(i -> i < 100 ? "" + i : "count 1")
                .toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"retry", "dead-letter"})
    void failuresChangeNeitherTheOrderNorTheCounts(String policy) {
        cluster.settings.putAll(
                Map.of("errors.policy", policy, "statestore.cache.max.bytes", 0, "max.poll.records", 100));
        boolean skips = policy.equals("dead-letter");
        Set<String> failed = ConcurrentHashMap.newKeySet();
        BinaryOperator<String> failAt = (bad, value) -> {
            if (value.equals(bad) && (failed.add(bad) || skips)) {
                throw new IllegalStateException("planted");
            }
            return value;
        };
        Deserializer<String> reader = (topic, bytes) -> failAt.apply("100", new String(bytes, StandardCharsets.UTF_8));
        builder.stream(cluster.in, Consumed.with(Serdes.String(), Serdes.serdeFrom(new StringSerializer(), reader)))
                .mapValues(value -> failAt.apply("200", value))
                .mapValuesConcurrently(
                        (key, value) -> {
                            Utils.sleep(value.hashCode() % 3);
                            return failAt.apply("300", value);
                        },
                        50)
                .groupByKey(Grouped.with(Serdes.String(), Serdes.String()))
                .reduce((sum, value) ->
                        (Integer.parseInt(sum.split(" ", -1)[0]) + Integer.parseInt(value)) + " " + value)
                .toStream()
                .filter((key, sum) -> failAt.apply("400", sum.substring(sum.indexOf(' ') + 1)) != null)
                .to(cluster.out, Produced.streamPartitioner((topic, key, value, count) -> Optional.of(Set.of(0))));
        send(500, 7);
        cluster.start(builder.build());

        int[] sums = new int[7];
        cluster.expectValues(IntStream.range(0, 500)
                .filter(i -> !skips || i == 0 || i % 100 != 0)
                .mapToObj(i -> i < 7 ? "" + (sums[i] = i) : (sums[i % 7] += i) + " " + i)
                .toArray(String[]::new));
        assertThat(failed).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"retry", "dead-letter"})
    void aFailedCallLeavesNoTraceInTheStateAboveIt(String policy) {
        cluster.settings.put("errors.policy", policy);
        boolean skips = policy.equals("dead-letter");
        Set<String> failed = ConcurrentHashMap.newKeySet();
        builder.<String, String>stream(cluster.in)
                .groupByKey()
                .reduce(
                        (all, value) -> all + " " + value,
                        Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as("all")
                                .withCachingDisabled())
                .toStream()
                .mapValuesConcurrently(
                        (key, all) -> {
                            if (all.endsWith("50") && (failed.add(all) || skips)) {
                                throw new IllegalStateException("planted");
                            }
                            return all;
                        },
                        50)
                .to(cluster.out, Produced.streamPartitioner((topic, key, value, count) -> Optional.of(Set.of(0))));
        send(200, 20);
        cluster.start(builder.build());

        Map<Integer, String> lists = new HashMap<>();
        cluster.expectValues(IntStream.range(0, 200)
                .filter(i -> !skips || i % 100 != 50)
                .mapToObj(i -> lists.merge(i % 20, "" + i, (all, value) -> all + " " + value))
                .toArray(String[]::new));
        assertThat(failed).hasSize(2);
    }

    @Test
    void aCallThatOutlivesItsTimeOutHoldsItsKeyAndCanBeGivenUp() {
        cluster.settings.putAll(Map.of("errors.policy", "retry", "concurrent.call.timeout.ms", 100));
        Semaphore answer = new Semaphore(0);
        List<String> calls = new CopyOnWriteArrayList<>();
        Set<Thread> threads = ConcurrentHashMap.newKeySet();
        builder.<String, String>stream(cluster.in)
                .mapValuesConcurrently(
                        (key, value) -> {
                            calls.add(value);
                            threads.add(Thread.currentThread());
                            if (value.equals("0") && calls.indexOf("0") == calls.lastIndexOf("0")) {
                                answer.acquireUninterruptibly();
                            }
                            return requireNonNull(value.equals("0") ? null : value);
                        },
                        10)
                .to(cluster.out, Produced.streamPartitioner((topic, key, value, count) -> Optional.of(Set.of(0))));
        send(4, 2);
        KafkaStreams streams = cluster.start(builder.build());

        awaitFailure(streams, StreamsException.class);
        Utils.sleep(500);
        assertThat(calls).containsExactlyInAnyOrder("0", "1", "3");
        answer.release();
        awaitFailure(streams, NullPointerException.class);
        assertThat(calls).doesNotContain("2");
        eventually(() -> {
            streams.deadLetter(new TaskId(0, 0));
            assertThat(calls).contains("2");
        });
        cluster.expectValues("1", "2", "3");
        assertThat(calls).containsOnlyOnce("1", "2", "3");
        streams.close();
        eventually(() -> assertThat(threads).noneMatch(Thread::isAlive));
    }

    @Test
    void belowACachedTableCallsOfOverASecondStillOverlap() {
        AtomicInteger begun = new AtomicInteger();
        AtomicInteger ended = new AtomicInteger();
        List<Integer> atOnce = new CopyOnWriteArrayList<>();
        builder.<String, String>table(cluster.in, Materialized.as("rows"))
                .toStream()
                .mapValuesConcurrently(
                        (key, value) -> {
                            atOnce.add(begun.incrementAndGet() - ended.get());
                            Utils.sleep(1_050);
                            return ended.incrementAndGet();
                        },
                        10);
        send(1, 1);
        cluster.start(builder.build());
        eventually(() -> assertThat(atOnce).hasSize(1));
        send(2, 2);

        eventually(() -> assertThat(atOnce).hasSize(3));
        assertThat(atOnce).contains(2);
    }

    @Test
    void commitsThatWaitForCallsDoNotStarveTheOtherTasks() {
        AtomicInteger quick = new AtomicInteger();
        List<Integer> quickAtCalls = new CopyOnWriteArrayList<>();
        builder.stream(cluster.out).foreach((key, value) -> quick.incrementAndGet());
        builder.<String, String>table(
                        cluster.in,
                        Materialized.<String, String, KeyValueStore<Bytes, byte[]>>as("rows")
                                .withCachingDisabled())
                .toStream()
                .mapValuesConcurrently(
                        (key, value) -> {
                            quickAtCalls.add(quick.get());
                            Utils.sleep(quick.get() < 5_000 ? 1_300 : 0);
                            return value;
                        },
                        1);
        send(6, 1);
        cluster.start(builder.build());
        eventually(() -> assertThat(quickAtCalls).isNotEmpty());
        send(cluster.out, 5_000, 1);

        eventually(() -> assertThat(quickAtCalls).hasSize(6));
        assertThat(quickAtCalls).endsWith(5_000);
    }

    private static void awaitFailure(KafkaStreams streams, Class<?> type) {
        eventually(() -> assertThat(streams.status().tasks()).asString().contains(type.getName()));
    }

    private void send(int records, int keys) {
        send(cluster.in, records, keys);
    }

    /** Each record's value is its number. */
    @SuppressWarnings("FutureReturnValueIgnored") // The tests count what arrives.
    private static void send(String topic, int records, int keys) {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", Cluster.BROKER.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            IntStream.range(0, records)
                    .mapToObj(i -> new ProducerRecord<>(topic, 0, "k" + i % keys, "" + i))
                    .forEach(producer::send);
        }
    }

    private void expectInAnyOrder(List<String> values) {
        cluster.expect(
                cluster.out,
                records -> assertThat(records)
                        .extracting(ConsumerRecord::value)
                        .containsExactlyInAnyOrderElementsOf(values));
    }
}
