package dev.millrace.streams;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a builder, and a test driver over strings for what it has built. */
abstract class OnDriver {
    final StreamsBuilder builder = new StreamsBuilder();
    final Properties settings = new Properties();
    TopologyTestDriver driver;

    @TempDir
    Path directory;

    void start(Topology topology, int partitions) {
        settings.put("state.dir", directory.toString());
        settings.put("default.key.serde", Serdes.StringSerde.class);
        settings.put("default.value.serde", Serdes.StringSerde.class);
        driver = new TopologyTestDriver(topology, settings, Instant.EPOCH, partitions);
    }

    void start() {
        start(builder.build(), 1);
    }

    TestInputTopic<String, String> input(String topic) {
        return driver.createInputTopic(topic, new StringSerializer(), new StringSerializer());
    }

    void pipe(String topic, String key, String value, long timestamp) {
        input(topic).pipeInput(key, value, timestamp);
    }

    TestOutputTopic<String, String> output(String topic) {
        return driver.createOutputTopic(topic, new StringDeserializer(), new StringDeserializer());
    }

    List<String> read(String topic) {
        return output(topic).readKeyValuesToList().stream()
                .map(pair -> pair.key + "=" + pair.value)
                .toList();
    }

    @AfterEach
    void closeDriver() {
        if (driver != null) {
            driver.close();
        }
    }
}
