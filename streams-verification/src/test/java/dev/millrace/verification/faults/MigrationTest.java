package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.millrace.broker.DevBroker;
import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.verification.faults.millrace.WordCount;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.tools.StreamsResetter;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The awkward moments of a change of engine, against the real Kafka Streams and Kafka's own tool. */
@Timeout(180)
class MigrationTest {
    private static DevBroker broker;

    @TempDir
    Path directory;

    @BeforeAll
    static void startBroker() {
        broker = DevBroker.start();
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Test
    void theResetToolMakesTheApplicationStartAfreshThoughItsLocalStateStays() throws Exception {
        Words words = new Words(broker, "reset", directory);
        words.send(3);
        try (KafkaStreams first = millrace(words)) {
            first.start();
            words.awaitCounts(3);
        }

        assertThat(new StreamsResetter().execute(new String[] {
                    "--bootstrap-server", broker.bootstrapServers(),
                    "--application-id", words.application(),
                    "--input-topics", words.input()
                }))
                .isZero();

        try (KafkaStreams second = millrace(words)) {
            second.start();
            assertThat(words.awaitCounts(6)).containsExactly(1L, 2L, 3L, 1L, 2L, 3L);
        }
    }

    @Test
    void membersOfKafkaStreamsThatLingerAreWaitedFor() throws Exception {
        Words words = new Words(broker, "linger", directory);
        words.send(2);
        try (org.apache.kafka.streams.KafkaStreams old =
                kafkaStreams(words, Map.of("session.timeout.ms", 4_000, "heartbeat.interval.ms", 200))) {
            old.start();
            words.awaitCounts(2);
        }

        words.send(2);
        try (KafkaStreams successor = millrace(words)) {
            successor.start();
            await().atMost(Words.PATIENCE)
                    .untilAsserted(() -> assertThat(successor.status().reason()).contains("Kafka Streams"));
            assertThat(words.awaitCounts(4)).containsExactly(1L, 2L, 3L, 4L);
            await().untilAsserted(() -> assertThat(successor.status().reason()).isNull());
        }
    }

    /** The last row shows that the setting is needed: on its defaults, Kafka Streams restores the aborted count. */
    @ParameterizedTest
    @CsvSource({
        "processing.guarantee, exactly_once_v2, 3",
        "consumer.isolation.level, read_committed, 3",
        "consumer.isolation.level, read_uncommitted, 4"
    })
    void kafkaStreamsTakesBackAfterAnAbortedTransaction(String key, String value, long next) throws Exception {
        Words words = new Words(broker, "back-" + value, directory);
        Aborting clients = new Aborting();
        words.send(2);
        try (KafkaStreams ours = new KafkaStreams(
                WordCount.topology(words.input(), words.output()), words.settings(Map.of()), clients)) {
            ours.start();
            words.awaitCounts(2);
            clients.armed = true;
            words.send(1);
            await().atMost(Words.PATIENCE).until(() -> ours.state() == KafkaStreams.State.ERROR);
        }

        try (org.apache.kafka.streams.KafkaStreams theirs = kafkaStreams(words, Map.of(key, value))) {
            theirs.start();
            assertThat(words.awaitCounts(3)).containsExactly(1L, 2L, next);
        }
    }

    private static KafkaStreams millrace(Words words) {
        return new KafkaStreams(WordCount.topology(words.input(), words.output()), words.settings(Map.of()));
    }

    private static org.apache.kafka.streams.KafkaStreams kafkaStreams(Words words, Map<String, ?> more) {
        Properties settings = words.settings(more);
        return new org.apache.kafka.streams.KafkaStreams(
                dev.millrace.verification.faults.kafka.WordCount.topology(words.input(), words.output()), settings);
    }

    /** Once armed, it aborts the next transaction that has written to a changelog, and stops the application. */
    private static final class Aborting implements KafkaClientSupplier {
        volatile boolean armed;

        @Override
        public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
            AtomicBoolean doomed = new AtomicBoolean();
            return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer()) {
                @Override
                public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
                    doomed.compareAndSet(false, armed && record.topic().endsWith("-changelog"));
                    return super.send(record, callback);
                }

                @Override
                public void commitTransaction() {
                    if (doomed.get()) {
                        flush();
                        abortTransaction();
                        throw new StreamsException("Aborted by the test.");
                    }
                    super.commitTransaction();
                }
            };
        }

        @Override
        public Admin getAdmin(Map<String, Object> config) {
            return Admin.create(config);
        }

        @Override
        public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
            return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
        }

        @Override
        public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
            return getConsumer(config);
        }

        @Override
        public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
            return getConsumer(config);
        }
    }
}
