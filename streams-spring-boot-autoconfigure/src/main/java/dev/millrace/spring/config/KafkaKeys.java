package dev.millrace.spring.config;

import dev.millrace.streams.StreamsConfig;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;

/** The keys of the engine and the clients, which {@code properties} takes in any of Boot's spellings. */
final class KafkaKeys {
    private static final Map<String, String> BY_BARE_NAME = new HashMap<>();

    static {
        add(StreamsConfig.knownKeys(), "");
        add(ProducerConfig.configNames(), "", StreamsConfig.PRODUCER_PREFIX);
        add(AdminClientConfig.configNames(), "", StreamsConfig.ADMIN_CLIENT_PREFIX);
        add(
                ConsumerConfig.configNames(),
                "",
                StreamsConfig.CONSUMER_PREFIX,
                StreamsConfig.MAIN_CONSUMER_PREFIX,
                StreamsConfig.RESTORE_CONSUMER_PREFIX,
                StreamsConfig.GLOBAL_CONSUMER_PREFIX);
    }

    private KafkaKeys() {}

    static Optional<String> spelt(String typed) {
        return Optional.ofNullable(BY_BARE_NAME.get(Spelling.bare(typed)));
    }

    /** Kafka's spelling of a key. One that is far from all of Kafka's stays as typed, for a serde or a plug-in. */
    static String resolve(String typed, String where, Problems problems) {
        return spelt(typed).orElseGet(() -> {
            Spelling.nearest(typed, BY_BARE_NAME.values())
                    .filter(key -> Spelling.isNearMiss(typed, key))
                    .ifPresent(key -> problems.add(
                            where + " is not a key of the engine or a Kafka client.", "Did you mean " + key + "?"));
            return typed;
        });
    }

    private static void add(Collection<String> keys, String... prefixes) {
        for (String prefix : prefixes) {
            keys.forEach(key -> BY_BARE_NAME.put(Spelling.bare(prefix + key), prefix + key));
        }
    }
}
