package dev.millrace.broker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class DevBrokerTest {

    @Test
    void servesTransactionsOnLoopbackAndLeavesNothingBehind() throws Exception {
        Path data;
        try (DevBroker broker = DevBroker.start();
                Admin admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            broker.createTopic("orders", 3);
            commit(broker.bootstrapServers(), "anvil");

            assertThat(read(broker.bootstrapServers())).containsExactly("anvil");
            assertThat(admin.describeFeatures()
                            .featureMetadata()
                            .get()
                            .finalizedFeatures()
                            .get("transaction.version")
                            .maxVersionLevel())
                    .isEqualTo((short) 2);
            ConfigResource node = new ConfigResource(ConfigResource.Type.BROKER, "1");
            Config config = admin.describeConfigs(List.of(node)).all().get().get(node);
            assertThat(config.get("listeners").value())
                    .matches("PLAINTEXT://127\\.0\\.0\\.1:\\d+,CONTROLLER://127\\.0\\.0\\.1:\\d+");
            assertThat(config.get("auto.create.topics.enable").value()).isEqualTo("false");
            assertThatThrownBy(() -> broker.createTopic("orders", 3)).isInstanceOf(TopicExistsException.class);
            assertThatIllegalStateException()
                    .isThrownBy(DevBroker.builder().port(broker.port())::start)
                    .withMessageContaining("cannot listen on " + broker.bootstrapServers());
            data = Path.of(config.get("log.dirs").value());
            assertThat(data).isNotEmptyDirectory();
        }
        assertThat(data).doesNotExist();
    }

    @Test
    void comesBackWithItsDataAfterItsProcessIsKilled(@TempDir Path data) throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        DevBroker.class.getName(),
                        "--data-dir",
                        data.toString(),
                        "auto.create.topics.enable=true")
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String address;
        try (BufferedReader output = process.inputReader(UTF_8)) {
            String line = output.readLine();
            assertThat(line).startsWith("Dev broker ready at 127.0.0.1:");
            address = line.substring(line.lastIndexOf(' ') + 1);
            commit(address, "anvil");
        } finally {
            process.destroyForcibly().waitFor();
        }

        int port = Integer.parseInt(address.substring(address.indexOf(':') + 1));
        try (DevBroker broker = DevBroker.builder().port(port).dataDir(data).start()) {
            assertThat(broker.bootstrapServers()).isEqualTo(address);
            assertThat(read(address)).containsExactly("anvil");
        }
        assertThat(data).isNotEmptyDirectory();
    }

    @Test
    void refusesToListenElsewhere() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> DevBroker.builder().setting("listeners", "PLAINTEXT://:9092"))
                .withMessageContaining("loopback");
    }

    @Test
    void namesABadArgument() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CommandLine.parse("--prot", "9092"))
                .withMessageContainingAll("--prot", "Usage");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CommandLine.parse("--port", "high"))
                .withMessageContaining("not a number");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CommandLine.parse("--data-dir"))
                .withMessageContaining("needs a value");
    }

    private static void commit(String address, String value) {
        try (KafkaProducer<String, String> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "transactional.id", "writer"),
                new StringSerializer(),
                new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            assertThat(producer.send(new ProducerRecord<>("orders", value))).succeedsWithin(Duration.ofSeconds(30));
            producer.commitTransaction();
        }
    }

    private static List<String> read(String address) {
        List<String> values = new ArrayList<>();
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers", address,
                        "group.id", "reader",
                        "isolation.level", "read_committed",
                        "auto.offset.reset", "earliest"),
                new StringDeserializer(),
                new StringDeserializer())) {
            consumer.subscribe(List.of("orders"));
            await().pollInSameThread().atMost(Duration.ofSeconds(30)).until(() -> {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(record.value()));
                return !values.isEmpty();
            });
        }
        return values;
    }
}
