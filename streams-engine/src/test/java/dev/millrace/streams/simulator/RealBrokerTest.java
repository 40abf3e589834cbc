package dev.millrace.streams.simulator;

import dev.millrace.broker.DevBroker;
import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.StreamsConfig;
import java.util.Map;
import org.apache.kafka.common.utils.Time;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

class RealBrokerTest extends ClientContract {
    private static DevBroker broker;

    @BeforeAll
    static void startBroker() {
        broker = DevBroker.builder()
                .setting("group.min.session.timeout.ms", "100")
                .setting("transaction.abort.timed.out.transaction.cleanup.interval.ms", "100")
                .setting("log.cleaner.enable", "true")
                .setting("log.cleaner.backoff.ms", "100")
                .start();
    }

    @AfterAll
    static void stopBroker() {
        broker.close();
    }

    @Override
    KafkaClientSupplier clients() {
        return new StreamsConfig(Map.of("application.id", topic, "bootstrap.servers", bootstrapServers()))
                .getKafkaClientSupplier();
    }

    @Override
    String bootstrapServers() {
        return broker.bootstrapServers();
    }

    @Override
    Time time() {
        return Time.SYSTEM;
    }

    @Override
    void clean() {
        // It runs by itself.
    }
}
