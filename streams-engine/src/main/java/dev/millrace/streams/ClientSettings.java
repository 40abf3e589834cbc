package dev.millrace.streams;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;

/** Derives each Kafka client's settings: our defaults, then the user's, then those that the guarantees rest on. */
final class ClientSettings {
    private static final int MIB = 1 << 20;

    private static final int SESSION_TIMEOUT_MS = 15_000;
    private static final int TRANSACTION_TIMEOUT_MS = 60_000;
    /** The default of the broker's {@code transaction.max.timeout.ms}. */
    private static final int MAX_TRANSACTION_TIMEOUT_MS = 900_000;

    private static final List<String> PREFIXES = List.of(
            StreamsConfig.CONSUMER_PREFIX,
            StreamsConfig.MAIN_CONSUMER_PREFIX,
            StreamsConfig.RESTORE_CONSUMER_PREFIX,
            StreamsConfig.GLOBAL_CONSUMER_PREFIX,
            StreamsConfig.CLIENT_TAG_PREFIX,
            StreamsConfig.PRODUCER_PREFIX,
            StreamsConfig.ADMIN_CLIENT_PREFIX,
            StreamsConfig.TOPIC_PREFIX);

    private static final Set<String> CONSUMER_KEYS = ConsumerConfig.configNames();
    private static final Set<String> PRODUCER_KEYS = ProducerConfig.configNames();
    private static final Set<String> ADMIN_KEYS = AdminClientConfig.configNames();

    private final StreamsConfig config;

    ClientSettings(StreamsConfig config) {
        this.config = config;
    }

    Map<String, Object> mainConsumer(String groupId, String clientId, int threadNumber) {
        Map<String, Object> settings = consumer(clientId, StreamsConfig.MAIN_CONSUMER_PREFIX);
        settings.put(ConsumerConfig.GROUP_ID_CONFIG, groupId);
        settings.computeIfPresent(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG, (key, id) -> id + "-" + threadNumber);
        settings.putIfAbsent(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
        // Added partitions and topics that start to match a pattern are found this late.
        settings.putIfAbsent(ConsumerConfig.METADATA_MAX_AGE_CONFIG, 30_000);
        Object session = settings.computeIfAbsent(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, key -> SESSION_TIMEOUT_MS);
        // Members hear of a rebalance by heartbeat, so its interval is added to each round.
        settings.putIfAbsent(
                ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG,
                Math.min(500, intOf(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, session) / 3));
        if (config.exactlyOnce()) {
            require(settings, ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed", "exactly-once rests on it");
        }
        refuse(settings, ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG, "Millrace places tasks itself");
        require(settings, ConsumerConfig.GROUP_PROTOCOL_CONFIG, "classic", "only it lets Millrace place tasks");
        return settings;
    }

    Map<String, Object> stateConsumer(String clientId, String prefix) {
        Map<String, Object> settings = consumer(clientId, prefix);
        settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
        settings.remove(ConsumerConfig.GROUP_INSTANCE_ID_CONFIG);
        settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
        settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        return settings;
    }

    Map<String, Object> producer(String clientId) {
        Map<String, Object> settings = given(PRODUCER_KEYS, clientId, StreamsConfig.PRODUCER_PREFIX);
        settings.putIfAbsent(ProducerConfig.LINGER_MS_CONFIG, 5);
        settings.putIfAbsent(ProducerConfig.SEND_BUFFER_CONFIG, MIB);
        settings.putIfAbsent(ProducerConfig.RETRY_BACKOFF_MS_CONFIG, 20);
        // Bounds each blocking call, so that a missing topic or coordinator is noticed within seconds.
        settings.putIfAbsent(ProducerConfig.MAX_BLOCK_MS_CONFIG, 10_000);
        refuse(settings, ProducerConfig.TRANSACTIONAL_ID_CONFIG, "each thread needs an id of its own");
        require(settings, "transaction.two.phase.commit.enable", "false", "such a transaction never expires");
        if (String.valueOf(settings.get(ProducerConfig.ACKS_CONFIG)).trim().equals("0")) {
            throw new ConfigException(
                    "acks is 0, so input would be committed for results that were lost. Remove the setting.");
        }
        if (config.exactlyOnce()) {
            require(settings, ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, "true", "exactly-once rests on it");
            Long interval = config.getLong(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG);
            long twoIntervals = interval == null ? 0 : 2 * Math.min(interval, MAX_TRANSACTION_TIMEOUT_MS / 2);
            settings.putIfAbsent(
                    ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, (int) Math.max(TRANSACTION_TIMEOUT_MS, twoIntervals));
        }
        return settings;
    }

    Map<String, Object> admin(String clientId) {
        Map<String, Object> settings = given(ADMIN_KEYS, clientId, StreamsConfig.ADMIN_CLIENT_PREFIX);
        // Bootstrapping again floods the log while the brokers are down. The engine replaces the client instead.
        settings.putIfAbsent(AdminClientConfig.METADATA_RECOVERY_STRATEGY_CONFIG, "none");
        return settings;
    }

    private Map<String, Object> consumer(String clientId, String prefix) {
        Map<String, Object> settings = given(CONSUMER_KEYS, clientId, StreamsConfig.CONSUMER_PREFIX, prefix);
        settings.putIfAbsent(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 2_000);
        settings.putIfAbsent(ConsumerConfig.RECEIVE_BUFFER_CONFIG, MIB);
        // An idle fetch delays a partition that was just resumed or added by this long.
        settings.putIfAbsent(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
        settings.putIfAbsent(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
        settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        return settings;
    }

    /** The user's settings for one client. Values stay objects, since some are live, such as an SSL bundle. */
    private Map<String, Object> given(Set<String> known, String clientId, String... prefixes) {
        Map<String, Object> settings = new HashMap<>();
        config.originals().forEach((key, value) -> {
            if (value != null && (known.contains(key) || isCustom(key))) {
                settings.put(key, value);
            }
        });
        for (String prefix : prefixes) {
            settings.putAll(config.originalsWithPrefix(prefix));
        }
        settings.put(AdminClientConfig.CLIENT_ID_CONFIG, clientId);
        return settings;
    }

    private static boolean isCustom(String key) {
        return !Settings.ENGINE_KEYS.contains(key)
                && PREFIXES.stream().noneMatch(key::startsWith)
                && Stream.of(CONSUMER_KEYS, PRODUCER_KEYS, ADMIN_KEYS).noneMatch(keys -> keys.contains(key));
    }

    private static int intOf(String key, Object value) {
        return (Integer) ConfigDef.parseType(key, value, ConfigDef.Type.INT);
    }

    private static void require(Map<String, Object> settings, String key, String value, String reason) {
        Object given = settings.put(key, value);
        if (given != null && !given.toString().trim().equalsIgnoreCase(value)) {
            throw new ConfigException(
                    "%s is %s, but it must be %s: %s. Remove the setting.".formatted(key, given, value, reason));
        }
    }

    private static void refuse(Map<String, Object> settings, String key, String reason) {
        if (settings.containsKey(key)) {
            throw new ConfigException("Millrace does not honour %s: %s. Remove the setting.".formatted(key, reason));
        }
    }
}
