package dev.millrace.verification.stores;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.broker.DevBroker;
import dev.millrace.verification.stores.millrace.BrokerRun;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On a real broker both engines answer queries alike, and each restores every kind of store from the other's changelogs. */
class BrokerStoresTest {
    private static final int RECORDS = 400;

    @TempDir
    Path directory;

    @Test
    void eachEngineTakesOverTheOthersStores() {
        try (DevBroker broker = DevBroker.start()) {
            String servers = broker.bootstrapServers();
            broker.createTopic(BrokerRun.INPUT, BrokerRun.PARTITIONS);
            try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                    Map.of("bootstrap.servers", servers), new StringSerializer(), new StringSerializer())) {
                assertThat(IntStream.range(0, RECORDS)
                                .mapToObj(i -> producer.send(
                                        new ProducerRecord<>(BrokerRun.INPUT, i % BrokerRun.PARTITIONS, "k", "v")))
                                .toList())
                        .allSatisfy(sent -> assertThat(sent).succeedsWithin(Duration.ofSeconds(30)));
            }
            List<String> expected = kafka(servers, "theirs", RECORDS);
            assertThat(expected).filteredOn(line -> line.contains("=v")).hasSizeGreaterThan(50);
            assertThat(BrokerRun.of(servers, "ours", directory, RECORDS)).containsExactlyElementsOf(expected);
            assertThat(BrokerRun.of(servers, "theirs", directory, 0)).containsExactlyElementsOf(expected);
            assertThat(kafka(servers, "ours", 0)).containsExactlyElementsOf(expected);
        }
    }

    private List<String> kafka(String servers, String application, int records) {
        return dev.millrace.verification.stores.kafka.BrokerRun.of(servers, application, directory, records);
    }
}
