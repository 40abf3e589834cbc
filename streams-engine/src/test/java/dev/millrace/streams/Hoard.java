package dev.millrace.streams;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.streams.kstream.Consumed;
import dev.millrace.streams.kstream.EmitStrategy;
import dev.millrace.streams.kstream.JoinWindows;
import dev.millrace.streams.kstream.Joined;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.Materialized;
import dev.millrace.streams.kstream.Suppressed;
import dev.millrace.streams.kstream.Suppressed.BufferConfig;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.state.Stores;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringSerializer;

/** Applications that hold much back. They run in the test's JVM, or in one with a small heap. */
final class Hoard {
    static final int FAN_OUT = 1_000_000;
    private static final Duration WAIT = ofHours(1);
    private static final int PER_MILLISECOND = 1_000;

    /** The topics are named as a {@link Cluster}'s. */
    record Place(String brokers, String id, String directory) {
        String in() {
            return "in-" + id;
        }
    }

    private Hoard() {}

    public static void main(String[] args) {
        Place place = new Place(args[1], args[2], args[3]);
        if (args[0].equals("waiting")) {
            waitingRecords(place, 500_000, Runtime.getRuntime().maxMemory() / 4);
        } else {
            fanOut(place, args[0]);
        }
    }

    /** Each of four operators holds all records. Then the application restarts, and time moves on. */
    static void waitingRecords(Place place, int records, long budget) {
        List<AtomicInteger> released =
                Stream.generate(AtomicInteger::new).limit(4).toList();
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> input = builder.stream(place.in(), Consumed.with(Serdes.String(), Serdes.String()));
        String other = place.in() + "-other";
        List<KStream<String, String>> holders = List.of(
                input.groupByKey()
                        .windowedBy(TimeWindows.ofSizeAndGrace(ofMillis(1), WAIT))
                        .emitStrategy(EmitStrategy.onWindowClose())
                        .reduce((one, another) -> another)
                        .toStream((window, value) -> window.key()),
                input.toTable()
                        .suppress(Suppressed.untilTimeLimit(WAIT, BufferConfig.unbounded()))
                        .toStream(),
                input.leftJoin(
                        builder.table(
                                other,
                                Materialized.<String, String>as(
                                        Stores.persistentVersionedKeyValueStore("versions", ofHours(2)))),
                        (value, none) -> value,
                        Joined.<String, String, String>as("grace").withGracePeriod(WAIT)),
                input.leftJoin(
                        builder.<String, String>stream(other),
                        (value, none) -> value,
                        JoinWindows.ofTimeDifferenceAndGrace(ofMillis(1), WAIT)));
        for (int i = 0; i < holders.size(); i++) {
            AtomicInteger count = released.get(i);
            holders.get(i)
                    .filter((key, value) -> !key.equals("tick"))
                    .foreach((key, value) -> assertThat(key).isEqualTo(keyOf(count.getAndIncrement())));
        }
        Topology topology = builder.build();
        Properties settings = settings(place, "stop");
        settings.put("state.heap.max.bytes", budget);
        long start = System.currentTimeMillis() - 2 * WAIT.toMillis();

        send(
                place,
                IntStream.range(0, records)
                        // The keys of one millisecond come out of order.
                        .map(i -> i / PER_MILLISECOND * PER_MILLISECOND + i * 7 % PER_MILLISECOND)
                        .mapToObj(i -> new ProducerRecord<>(
                                place.in(), 0, start + i / PER_MILLISECOND, keyOf(i), "v".repeat(150))));
        long filling = run(topology, settings, records);
        assertThat(released).allMatch(count -> count.get() == 0);
        send(place, Stream.of(new ProducerRecord<>(place.in(), 0, start + 2 * WAIT.toMillis(), "tick", "tick")));
        long emptying = run(topology, settings, records + 1);

        System.out.printf("The stores took at most %d and %d bytes of %d.%n", filling, emptying, budget);
        assertThat(released).allMatch(count -> count.get() == records);
        assertThat(List.of(filling, emptying))
                .allSatisfy(most -> assertThat(most).isBetween(budget / 4, 2 * budget));
    }

    /** Each input yields a million records. */
    private static void fanOut(Place place, String policy) {
        AtomicBoolean failed = new AtomicBoolean();
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> many = builder.<String, String>stream(place.in())
                .flatMapValues(value -> () -> IntStream.range(0, FAN_OUT)
                        .mapToObj(i -> i + 1 == FAN_OUT ? value : keyOf(i))
                        .iterator());
        many.to("out-" + place.id());
        many.foreach((key, value) -> {
            if (value.equals("fails once") && !failed.getAndSet(true)) {
                throw new IllegalStateException("planted");
            }
        });
        run(builder.build(), settings(place, policy), 2);
    }

    /** Runs until the offset is committed, and gives the most heap that the stores were seen to take. */
    private static long run(Topology topology, Properties settings, long offset) {
        AtomicLong most = new AtomicLong();
        try (KafkaStreams streams = new KafkaStreams(topology, settings)) {
            streams.start();
            await().pollInSameThread()
                    .pollInterval(ofMillis(10))
                    .atMost(Duration.ofMinutes(10))
                    .until(() -> {
                        assertThat(streams.state().isRunningOrRebalancing())
                                .as(() -> streams.status().reason())
                                .isTrue();
                        streams.metrics().forEach((name, metric) -> {
                            if (name.name().equals("state-heap-bytes")) {
                                most.accumulateAndGet(((Number) metric.metricValue()).longValue(), Math::max);
                            }
                        });
                        return streams.metadataForLocalThreads().stream()
                                .flatMap(thread -> thread.activeTasks().stream())
                                .anyMatch(task -> task.committedOffsets().containsValue(offset));
                    });
        }
        return most.get();
    }

    private static Properties settings(Place place, String policy) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "application.id",
                place.id(),
                "bootstrap.servers",
                place.brokers(),
                "state.dir",
                place.directory(),
                "default.key.serde",
                Serdes.StringSerde.class,
                "default.value.serde",
                Serdes.StringSerde.class,
                "errors.policy",
                policy,
                "buffer.memory",
                4 << 20,
                // One record's step does it all.
                "transaction.timeout.ms",
                300_000));
        return settings;
    }

    private static void send(Place place, Stream<ProducerRecord<String, String>> records) {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", place.brokers(), "buffer.memory", 4 << 20),
                new StringSerializer(),
                new StringSerializer())) {
            records.forEach(record -> {
                Future<?> unused = producer.send(record);
            });
        }
    }

    private static String keyOf(int number) {
        return (100_000_000 + number) + "k".repeat(191);
    }
}
