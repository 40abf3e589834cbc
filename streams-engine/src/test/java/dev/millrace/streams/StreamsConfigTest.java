package dev.millrace.streams;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.ConfigException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamsConfigTest {
    @Test
    void defaultsToExactlyOnceAndReadsCommittedRecords() {
        StreamsConfig config = with("poll.ms", 100);
        assertThat(config.exactlyOnce()).isTrue();
        assertThat(config.getMainConsumerConfigs("app", "client", 1))
                .containsEntry("isolation.level", "read_committed");
    }

    @Test
    void aPrefixedSettingBeatsAPlainOneAndReachesOneClient() {
        StreamsConfig config = new StreamsConfig(Map.of(
                "application.id",
                "app",
                "bootstrap.servers",
                "unused:0",
                "max.poll.records",
                7,
                "restore.consumer.max.poll.records",
                9));
        assertThat(config.getMainConsumerConfigs("app", "client", 1)).containsEntry("max.poll.records", 7);
        assertThat(config.getRestoreConsumerConfigs("client")).containsEntry("max.poll.records", 9);
        assertThat(config.getProducerConfigs("client")).doesNotContainKey("max.poll.records");
    }

    @ParameterizedTest
    @CsvSource({
        "group.protocol,streams",
        "task.assignor.class,com.acme.Assignor",
        "processing.guarantee,exactly_once",
        "application.id,my app"
    })
    void refusesBySettingName(String key, String value) {
        assertThatThrownBy(() -> with(key, value))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining(key);
    }

    @Test
    void refusesAClientSettingThatWouldBreakExactlyOnce() {
        assertThatThrownBy(() -> with("isolation.level", "read_uncommitted").getMainConsumerConfigs("app", "client", 1))
                .hasMessageContainingAll("isolation.level", "exactly-once");
    }

    @Test
    void namesOurClassForOneOfKafkaStreams() {
        assertThatThrownBy(() -> with(
                        "default.timestamp.extractor",
                        "org.apache.kafka.streams.processor.WallclockTimestampExtractor"))
                .hasMessageContaining("dev.millrace.streams.processor.WallclockTimestampExtractor");
    }

    private static StreamsConfig with(String key, Object value) {
        Map<String, Object> settings = new HashMap<>(Map.of("application.id", "app", "bootstrap.servers", "unused:0"));
        settings.put(key, value);
        return new StreamsConfig(settings);
    }
}
