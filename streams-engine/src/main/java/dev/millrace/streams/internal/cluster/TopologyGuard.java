package dev.millrace.streams.internal.cluster;

import static dev.millrace.streams.internal.cluster.Brokers.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.KafkaClientSupplier;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.plan.Inventory;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Upgrade;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a version of the topology from starting if it would orphan state. Each version that has started is a record in a
 * compacted topic: its {@link Inventory}, under that inventory's digest.
 */
public final class TopologyGuard {
    private static final Logger LOG = LoggerFactory.getLogger(TopologyGuard.class);

    /** For so long after it was replaced, a version's return is a rollback, and not an edit that drops what was added. */
    private static final long ROLLBACK_MS = Duration.ofDays(7).toMillis();

    private final Plan plan;
    private final StreamsConfig config;
    private final Brokers brokers;
    private final KafkaClientSupplier clients;
    private final Time time;
    private final Glimpse glimpse;
    private final TopicPartition log;
    private final String clientId;
    private boolean passed;
    private @Nullable Inventory toRecord;

    private record Version(Inventory inventory, long startedMs) {}

    public TopologyGuard(Plan plan, StreamsConfig config, Brokers brokers, KafkaClientSupplier clients, Time time) {
        this.plan = plan;
        this.config = config;
        this.brokers = brokers;
        this.clients = clients;
        this.time = time;
        this.clientId = config.applicationId() + "-guard";
        this.glimpse = new Glimpse(() -> clients.getRestoreConsumer(consumerSettings()), time);
        this.log = new TopicPartition(config.applicationId() + Plan.TOPOLOGY_SUFFIX, 0);
        this.passed = !config.getBoolean(StreamsConfig.TOPOLOGY_GUARD_ENABLED_CONFIG);
    }

    /**
     * Changes nothing. Once it has returned, further calls do nothing.
     *
     * @throws Obstacle if state would be lost, and the settings do not accept just that
     */
    public void check() {
        if (passed) {
            return;
        }
        Inventory now = Inventory.of(plan);
        List<Version> history;
        try {
            history = history();
        } catch (Obstacle denied) {
            // A topology without state needs no rights on internal topics.
            if (!now.assets().isEmpty() || !(denied.getCause() instanceof AuthorizationException)) {
                throw denied;
            }
            passed = true;
            return;
        }
        if (history.isEmpty() || !history.get(0).inventory().equals(now)) {
            compare(now, history);
            toRecord = now;
        }
        passed = true;
    }

    /** Records this version if it is new. The workers need not wait for that: until then the last record stands. */
    public void record(TopicSetup setup) {
        Inventory now = toRecord;
        if (now == null) {
            return;
        }
        try {
            setup.ensure(log.topic(), Map.of(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT));
            brokers.awaitLeaders(Map.of(log.topic(), 1));
            write(now);
        } catch (Obstacle e) {
            if (!now.assets().isEmpty()) {
                throw e;
            }
            LOG.info("The topology, which has no state, is not recorded. {}", e.getMessage());
        }
        toRecord = null;
    }

    private void compare(Inventory now, List<Version> history) {
        Remains remains = new Remains(config.applicationId(), brokers, glimpse);
        Inventory last =
                history.isEmpty() ? remains.unrecorded(plan) : history.get(0).inventory();
        Upgrade upgrade = new Upgrade(
                plan, last, history.stream().skip(1).map(Version::inventory).toList());
        List<Upgrade.Loss> losses = upgrade.losses().stream()
                .filter(loss -> remains.hasContents(loss.asset()))
                .toList();
        if (losses.isEmpty()) {
            return;
        }
        String token = "edit-%.6s%.6s".formatted(last.digest(), now.digest());
        String explanation = upgrade.explain(losses);
        if (isRollback(now, history) && losses.stream().allMatch(upgrade::isAddition)) {
            LOG.warn(
                    "This is an earlier version of the topology. What a later one added is left as it is.\n{}",
                    explanation);
        } else if (token.equals(config.getString(StreamsConfig.TOPOLOGY_GUARD_ACCEPT_LOSS_CONFIG))) {
            LOG.warn("Starting with a loss that the settings accept. No topic is deleted.\n{}", explanation);
        } else {
            throw new Obstacle(
                    "This topology would lose state of the application \"%s\", so it does not start. Nothing has been changed.\n%sTo accept this one loss instead, set %s=%s (streams.guard.accept-loss in Spring Boot)."
                            .formatted(
                                    config.applicationId(),
                                    explanation,
                                    StreamsConfig.TOPOLOGY_GUARD_ACCEPT_LOSS_CONFIG,
                                    token));
        }
    }

    private boolean isRollback(Inventory now, List<Version> history) {
        return IntStream.range(1, history.size())
                .anyMatch(i -> history.get(i).inventory().equals(now)
                        && time.milliseconds() - history.get(i - 1).startedMs() < ROLLBACK_MS);
    }

    /** Newest first, and each version once, as compaction would leave them. */
    private List<Version> history() {
        if (brokers.describe(List.of(log.topic()), "Read").isEmpty()) {
            return List.of();
        }
        CompletableFuture<Map<TopicPartition, Long>> start = brokers.offsets(Set.of(log), OffsetSpec.earliest());
        Map<TopicPartition, Long> end = await(brokers.offsets(Set.of(log), OffsetSpec.latest()));
        List<Version> history = new ArrayList<>();
        glimpse.read(await(start), end, record -> {
            if (record.value() != null) {
                Inventory inventory = parse(record);
                history.removeIf(version -> version.inventory().equals(inventory));
                history.add(0, new Version(inventory, record.timestamp()));
            }
            return true;
        });
        return history;
    }

    private Inventory parse(ConsumerRecord<byte[], byte[]> record) {
        try {
            return Inventory.parse(new String(record.value(), UTF_8));
        } catch (IllegalArgumentException e) {
            throw new Obstacle(
                    "The record at offset %d of \"%s\" is damaged, or was written by a later release of Millrace. Run that release, or delete the topic, which holds no state."
                            .formatted(record.offset(), log.topic()));
        }
    }

    private void write(Inventory inventory) {
        Producer<byte[], byte[]> producer = clients.getProducer(producerSettings());
        try {
            Future<RecordMetadata> sent = producer.send(
                    new ProducerRecord<>(
                            log.topic(),
                            0,
                            time.milliseconds(),
                            inventory.digest().getBytes(UTF_8),
                            inventory.toString().getBytes(UTF_8)),
                    (metadata, error) -> {});
            producer.flush();
            await(sent);
        } catch (AuthorizationException e) {
            throw Obstacle.deniedTopics("Write", List.of(log.topic()), e);
        } finally {
            producer.close(Duration.ZERO);
        }
    }

    private Map<String, Object> consumerSettings() {
        Map<String, Object> settings = new HashMap<>(config.getRestoreConsumerConfigs(clientId));
        settings.remove(ConsumerConfig.INTERCEPTOR_CLASSES_CONFIG);
        return settings;
    }

    /** A record that is written twice does no harm, and one that is stuck must not hold up the caller. */
    private Map<String, Object> producerSettings() {
        Map<String, Object> settings = new HashMap<>(config.getProducerConfigs(clientId));
        settings.remove(ProducerConfig.INTERCEPTOR_CLASSES_CONFIG);
        settings.put(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG, false);
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        Stream.of(
                        ProducerConfig.MAX_BLOCK_MS_CONFIG,
                        ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG,
                        ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG)
                .forEach(key -> settings.put(key, Brokers.TIMEOUT_MS));
        return settings;
    }
}
