package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.Grouped;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Produced;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Tag;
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

    @Test
    @Tag("long")
    void callsOfTwentyMillisecondsMakeTenThousandRecordsASecond() {
        int records = 200_000;
        AtomicInteger next = new AtomicInteger();
        long[] nanos = new long[2];
        builder.<String, String>stream(cluster.in)
                .mapValuesConcurrently(
                        (key, value) -> {
                            Utils.sleep(20);
                            return value;
                        },
                        1_000)
                .peek((key, value) -> {
                    nanos[next.get() == 0 ? 0 : 1] = System.nanoTime();
                    assertThat(value).isEqualTo("" + next.getAndIncrement());
                })
                .to(cluster.out);
        send(records, 10_000);
        cluster.start(builder.build());

        eventually(() -> assertThat(next).as("after %s", cluster.failures).hasValue(records));
        double rate = records * 1e9 / (nanos[1] - nanos[0]);
        System.out.printf("%.0f records a second%n", rate);
        assertThat(rate).isGreaterThan(10_000);
    }

    /** Each record's value is its number. */
    @SuppressWarnings("FutureReturnValueIgnored") // The tests count what arrives.
    private void send(int records, int keys) {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", Cluster.BROKER.bootstrapServers()),
                new StringSerializer(),
                new StringSerializer())) {
            IntStream.range(0, records)
                    .mapToObj(i -> new ProducerRecord<>(cluster.in, 0, "k" + i % keys, "" + i))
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
