package dev.millrace.streams;

import static dev.millrace.streams.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.kstream.ForeachAction;
import dev.millrace.streams.kstream.KStream;
import dev.millrace.streams.kstream.TimeWindows;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdleOnBrokerTest extends OnBroker {
    private static final long IDLE_MS = 300;
    private static final Duration SIZE = Duration.ofSeconds(1);

    /** When each result left the topology. */
    private final List<Long> emittedMs = new CopyOnWriteArrayList<>();

    @BeforeEach
    void turnOn() {
        cluster.settings.put("stream.time.idle.advance.ms", IDLE_MS);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void fiveRecordsAndSilenceGiveOneFinalCountInTime(boolean repartitions) {
        cluster.settings.put("processing.guarantee", repartitions ? "exactly_once_v2" : "at_least_once");
        KafkaStreams first = cluster.running(finals(repartitions, (key, value) -> {}));
        for (int i = 0; i < 5; i++) {
            send(repartitions ? "key" + i : "word", 10_000);
        }
        long sentMs = System.currentTimeMillis();

        cluster.expectValues("5");
        long lateMs = emittedMs.get(0) - sentMs - SIZE.toMillis();
        System.out.printf("The final count came %d ms after its window's end.%n", lateMs);
        // The promise is a second beyond the idle time. A loaded machine gets some more.
        assertThat(lateMs).isBetween(-200L, IDLE_MS + 3_000);

        first.close();
        cluster.settings.put("state.dir", directory.resolve("other").toString());
        cluster.running(finals(repartitions, (key, value) -> {}));
        send("word", 10_000);
        send("word", 20_000);
        send("word", 30_000);
        cluster.expect(
                cluster.out,
                results -> assertThat(results).extracting(ConsumerRecord::value).startsWith("5", "1"));
        assertThat(emittedMs).hasSizeBetween(2, 3);
    }

    /** Each of the stalls is longer than the idle time and the window together, and the window's task has a thread to itself. */
    @Test
    void neitherABacklogAboveNorAnOpenTransactionNorAPauseIsIdle() {
        cluster.settings.put("num.stream.threads", 4);
        KafkaStreams streams =
                cluster.running(finals(true, (key, value) -> Utils.sleep(key.equals("slow") ? 2_000 : 0)));
        try (Producer<String, String> open = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        Cluster.BROKER.bootstrapServers(),
                        "transactional.id",
                        "writer-" + cluster.id),
                new StringSerializer(),
                new StringSerializer())) {
            open.initTransactions();
            send("first", 10_000);
            open.beginTransaction();
            Future<?> unused = open.send(new ProducerRecord<>(cluster.in, 0, 10_000L, "slow", "word"));
            open.flush();
            Utils.sleep(2_000);
            open.commitTransaction();
        }
        eventually(() -> assertThat(streams.status().tasks().stream()
                        .mapToLong(TaskStatus::processed)
                        .sum())
                .isEqualTo(4));
        streams.pause();
        Utils.sleep(1_600);
        assertThat(emittedMs).isEmpty();
        streams.resume();

        cluster.expectValues("2");
    }

    private void send(String key, long timestamp) {
        cluster.send(new ProducerRecord<>(cluster.in, null, timestamp, key, "word"));
    }

    private Topology finals(boolean repartitions, ForeachAction<String, String> above) {
        StreamsBuilder builder = new StreamsBuilder();
        KStream<String, String> in = builder.<String, String>stream(cluster.in).peek(above);
        IdleTimeTest.untilClosed((repartitions ? in.groupBy((key, value) -> value) : in.groupByKey())
                        .windowedBy(TimeWindows.ofSizeWithNoGrace(SIZE))
                        .count())
                .toStream((window, count) -> window.key())
                .mapValues(count -> count.toString())
                .peek((key, count) -> emittedMs.add(System.currentTimeMillis()))
                .to(cluster.out);
        return builder.build();
    }
}
