package dev.millrace.benchmarks.millrace;

import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Stopwatch;
import dev.millrace.streams.TestInputTopic;
import dev.millrace.streams.Topology;
import dev.millrace.streams.TopologyTestDriver;
import dev.millrace.streams.test.TestRecord;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** A pass on the test driver. The input comes from the broker before the clock starts, and the output goes there after. */
final class Driven {
    private static final ByteArraySerializer WRITER = new ByteArraySerializer();
    private static final ByteArrayDeserializer READER = new ByteArrayDeserializer();

    private Driven() {}

    /** Pipes the whole input, and returns what closes the driver. */
    static Runnable start(Job job, Topology topology, Properties settings, Stopwatch stopwatch) {
        Map<String, Object> broker = Map.of("bootstrap.servers", job.setting("bootstrap.servers"));
        String topic = job.inputs().get(0);
        List<ConsumerRecord<byte[], byte[]>> records = read(broker, topic, job.records());

        stopwatch.start();
        TopologyTestDriver driver = new TopologyTestDriver(topology, settings);
        TestInputTopic<byte[], byte[]> input = driver.createInputTopic(topic, WRITER, WRITER);
        records.forEach(record -> input.pipeInput(record.key(), record.value(), record.timestamp()));
        List<TestRecord<byte[], byte[]>> results =
                driver.createOutputTopic(job.output(), READER, READER).readRecordsToList();
        return () -> {
            driver.close();
            stopwatch.untimed(() -> write(broker, job.output(), results));
        };
    }

    private static List<ConsumerRecord<byte[], byte[]>> read(Map<String, Object> broker, String topic, long count) {
        List<ConsumerRecord<byte[], byte[]>> records = new ArrayList<>();
        try (KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(broker, READER, READER)) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList());
            consumer.seekToBeginning(List.of());
            while (records.size() < count) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
        }
        return records;
    }

    private static void write(Map<String, Object> broker, String topic, List<TestRecord<byte[], byte[]>> results) {
        try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(broker, WRITER, WRITER)) {
            for (TestRecord<byte[], byte[]> result : results) {
                // A record that is lost changes the digest.
                Future<?> unused = producer.send(
                        new ProducerRecord<>(topic, null, result.timestamp(), result.key(), result.value()));
            }
        }
    }
}
