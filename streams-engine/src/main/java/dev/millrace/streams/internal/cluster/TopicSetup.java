package dev.millrace.streams.internal.cluster;

import static dev.millrace.streams.internal.cluster.Brokers.await;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.MissingSourceTopicException;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.StoreSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks the user's topics, and creates and checks the internal ones. It can run again after any failure. */
public final class TopicSetup {
    private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);

    private static final String DEFAULT_TOMBSTONE_RETENTION_MS = "86400000";

    private static final int LOOKS_AT_A_DELETED_TOPIC = 3;
    private static final String AFRESH =
            "Go back to source topics of the old size, or start afresh with Kafka's application reset tool or a new application.id. A repartition() above the store lets its inputs grow.";

    private final Plan plan;
    private final StreamsConfig config;
    private final Brokers brokers;

    private List<String> made = List.of();
    private final Set<String> seenSinks = new HashSet<>();
    private final TopicIds ids = new TopicIds();
    private final TopicIds inputIds = new TopicIds();
    private Map<String, Integer> laidOutFor = Map.of();
    private @Nullable Layout lastLayout;
    private boolean brokerCreatesTopics;
    private int looksWithTopicsGone;

    public TopicSetup(Plan plan, StreamsConfig config, Brokers brokers) {
        this.plan = plan;
        this.config = config;
        this.brokers = brokers;
    }

    /**
     * Returns once every internal topic exists and has leaders.
     *
     * @throws RetriableException if the brokers do not answer, or do not know of a new topic yet
     */
    public Topics run() {
        Map<String, Integer> inputs = inputs();
        Layout layout = new Layout(
                plan, inputs, partitionCounts(plan.repartitionTopics().keySet(), "Write"));
        checkStateStays(layout);
        if (StreamsConfig.ERRORS_DEAD_LETTER.equals(config.getString(StreamsConfig.ERRORS_POLICY_CONFIG))
                || config.getBoolean(StreamsConfig.ERRORS_DEAD_LETTER_DROPPED_CONFIG)) {
            ensureDeadLetterTopic();
        }
        List<NewTopic> internal = internalTopics(layout);
        Map<String, Integer> written =
                partitionCounts(sinkTopics(internal.stream().map(NewTopic::name).toList()), "Write");
        List<NewTopic> missing = internal.stream()
                .filter(topic -> !written.containsKey(topic.name()))
                .toList();
        internal.forEach(topic -> checkPartitions(topic, written.getOrDefault(topic.name(), topic.numPartitions())));
        create(missing);
        missing.forEach(topic -> written.put(topic.name(), topic.numPartitions()));
        brokers.awaitLeaders(written);
        ids.note(brokers.describe(internal.stream().map(NewTopic::name).toList()));

        Map<String, Map<String, String>> settings = brokers.settings(ConfigResource.Type.TOPIC, written.keySet());
        Map<String, Long> tombstoneRetention = new HashMap<>();
        for (NewTopic topic : internal) {
            Map<String, String> actual = settings.getOrDefault(topic.name(), Map.of());
            checkCleanup(topic, actual);
            String retention = (actual.isEmpty() ? topic.configs() : actual)
                    .getOrDefault(TopicConfig.DELETE_RETENTION_MS_CONFIG, DEFAULT_TOMBSTONE_RETENTION_MS);
            tombstoneRetention.put(topic.name(), Long.parseLong(retention));
        }
        List<String> replayedInputs = Stream.concat(
                        plan.merged().stores().stream()
                                .filter(StoreSpec::restoresFromInput)
                                .map(StoreSpec::changelogTopic),
                        plan.globals().stream()
                                .flatMap(global -> global.sources().stream())
                                .flatMap(source -> source.topics().stream()))
                .distinct()
                .toList();
        brokers.settings(ConfigResource.Type.TOPIC, replayedInputs)
                .forEach((topic, found) -> tombstoneRetention.put(
                        topic,
                        Long.valueOf(found.getOrDefault(
                                TopicConfig.DELETE_RETENTION_MS_CONFIG, DEFAULT_TOMBSTONE_RETENTION_MS))));
        Map<String, Limits> limits = new HashMap<>();
        settings.forEach((topic, found) -> limits.put(topic, Limits.of(found)));
        int partitions = written.values().stream().mapToInt(Integer::intValue).sum();
        brokerCreatesTopics = !"false".equals(brokers.brokerSettings().get("auto.create.topics.enable"));
        made = internal.stream().map(NewTopic::name).toList();
        laidOutFor = inputs;
        lastLayout = layout;
        return new Topics(layout, tombstoneRetention, limits, partitions);
    }

    /** It never expires, since a dead letter keeps its record's timestamp, which may be old. Any thread may call this. */
    public void ensureDeadLetterTopic() {
        ensure(
                config.deadLetterTopic(),
                Map.of(
                        TopicConfig.CLEANUP_POLICY_CONFIG,
                        TopicConfig.CLEANUP_POLICY_DELETE,
                        TopicConfig.RETENTION_MS_CONFIG,
                        "-1",
                        TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG,
                        Long.toString(Long.MAX_VALUE)));
    }

    /** Creates a topic of one partition unless it exists. */
    void ensure(String topic, Map<String, String> settings) {
        if (brokers.describe(List.of(topic)).isEmpty()) {
            create(List.of(newTopic(topic, 1, settings)));
        }
    }

    /** Checks that the source topics and the internal ones are still there. Says whether to set up again, for more partitions. */
    public boolean verify() {
        boolean grown = !inputs().equals(laidOutFor);
        Map<String, TopicDescription> found = brokers.describe(made);
        Set<String> gone = new TreeSet<>(made);
        gone.removeAll(found.keySet());
        Set<String> replaced = ids.replacedAmong(found);
        gone.addAll(replaced);
        // One broker's answer may be stale.
        looksWithTopicsGone = gone.isEmpty() ? 0 : looksWithTopicsGone + 1;
        if (looksWithTopicsGone >= LOOKS_AT_A_DELETED_TOPIC || !replaced.isEmpty()) {
            throw new StreamsException(
                    ("The internal topics %s were deleted while the application ran, and what they held"
                                    + " is lost. Use Kafka's application reset tool to process the input again, or restart to go"
                                    + " on without it.")
                            .formatted(gone));
        }
        return grown;
    }

    /** The sink topics that do not exist, apart from new ones that the broker may make at their first record. */
    public Set<String> missingSinks() {
        Set<String> missing = sinkTopics(List.of());
        missing.removeAll(plan.repartitionTopics().keySet());
        Set<String> found = brokers.describe(missing).keySet();
        seenSinks.addAll(found);
        missing.removeIf(topic -> found.contains(topic) || (brokerCreatesTopics && !seenSinks.contains(topic)));
        return missing;
    }

    /**
     * The partition count of each of the user's source topics.
     *
     * @throws MissingSourceTopicException if one that is named does not exist
     */
    private Map<String, Integer> inputs() {
        Map<String, Node.Source> named = new HashMap<>();
        boolean hasPattern = false;
        for (Subtopology subtopology : Stream.concat(plan.subtopologies().stream(), plan.globals().stream())
                .toList()) {
            for (Node.Source source : subtopology.sources()) {
                source.topics().forEach(topic -> named.put(topic, source));
                hasPattern |= source.pattern() != null;
            }
        }
        Set<String> topics = new TreeSet<>(named.keySet());
        if (hasPattern) {
            brokers.topicNames().stream()
                    .filter(topic -> plan.readerOf(topic) != null)
                    .forEach(topics::add);
        }
        topics.removeAll(plan.repartitionTopics().keySet());
        Map<String, TopicDescription> found = brokers.describe(topics, "Read");
        checkNotReplaced(found);
        Map<String, Integer> counts = countsOf(found);
        List<String> missing = new ArrayList<>();
        for (String topic : topics) {
            Node.Source source = named.get(topic);
            if (source != null && !counts.containsKey(topic)) {
                missing.add("\"%s\" (read at %s)".formatted(topic, source.origin()));
            }
        }
        if (!missing.isEmpty()) {
            throw new MissingSourceTopicException(
                    "The cluster at %s has no source topic %s. Create it, or correct the name."
                            .formatted(
                                    String.join(",", config.getList(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG)),
                                    String.join(" and no ", missing)));
        }
        return counts;
    }

    /** While an input is missing, the group takes its partitions away. One that is back sooner keeps its old positions. */
    private void checkNotReplaced(Map<String, TopicDescription> inputs) {
        Set<String> replaced = inputIds.replacedAmong(inputs);
        inputIds.keepOnly(inputs.keySet());
        if (!replaced.isEmpty()) {
            throw new StreamsException(
                    "The source topics %s were deleted and made again while the application ran, so it may have read on from the old topics' offsets. Check the group's offsets in them with kafka-consumer-groups, and restart."
                            .formatted(replaced));
        }
    }

    private void checkStateStays(Layout layout) {
        for (Subtopology part : plan.subtopologies()) {
            int before = lastLayout == null ? 0 : lastLayout.tasksOf(part.id());
            if (before > 0
                    && before != layout.tasksOf(part.id())
                    && !part.stores().isEmpty()) {
                throw new StreamsException(
                        ("The inputs of the store \"%s\" have gone from %d to %d partitions, so keys would not meet their state. "
                                        + AFRESH)
                                .formatted(part.stores().get(0).name(), before, layout.tasksOf(part.id())));
            }
        }
    }

    private Set<String> sinkTopics(List<String> internal) {
        Set<String> topics = new TreeSet<>(internal);
        for (Subtopology subtopology : plan.subtopologies()) {
            for (Node.Sink sink : subtopology.sinks()) {
                if (sink.topic() != null) {
                    topics.add(sink.topic());
                }
            }
        }
        return topics;
    }

    private Map<String, Integer> partitionCounts(Collection<String> topics, String right) {
        return countsOf(brokers.describe(topics, right));
    }

    private static Map<String, Integer> countsOf(Map<String, TopicDescription> topics) {
        Map<String, Integer> counts = new HashMap<>();
        topics.forEach((topic, found) -> counts.put(topic, found.partitions().size()));
        return counts;
    }

    private List<NewTopic> internalTopics(Layout layout) {
        Map<String, String> repartition = new HashMap<>(Map.of(
                TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE,
                TopicConfig.RETENTION_MS_CONFIG, "-1",
                TopicConfig.SEGMENT_BYTES_CONFIG, "52428800",
                TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime"));
        config.originalsWithPrefix(StreamsConfig.TOPIC_PREFIX)
                .forEach((key, value) -> repartition.put(key, value.toString()));
        List<NewTopic> topics = new ArrayList<>();
        plan.repartitionTopics()
                .keySet()
                .forEach(name -> topics.add(newTopic(name, layout.partitionsOf(name), repartition)));
        for (Subtopology subtopology : plan.subtopologies()) {
            subtopology.stores().stream()
                    .filter(StoreSpec::logged)
                    .forEach(store -> topics.add(newTopic(
                            store.changelogTopic(), layout.tasksOf(subtopology.id()), store.changelogConfig())));
        }
        topics.removeIf(topic -> topic.numPartitions() == 0);
        return topics;
    }

    private NewTopic newTopic(String name, int partitions, Map<String, String> settings) {
        Optional<Short> replicas = Optional.of(
                        config.getInt(StreamsConfig.REPLICATION_FACTOR_CONFIG).shortValue())
                .filter(factor -> factor >= 0);
        return new NewTopic(name, Optional.of(partitions), replicas).configs(settings);
    }

    private void create(List<NewTopic> topics) {
        if (topics.isEmpty()) {
            return;
        }
        // Making many partitions takes a while, so this call alone keeps the client's long timeout.
        brokers.admin().createTopics(topics).values().forEach((topic, future) -> {
            try {
                await(future);
            } catch (TopicExistsException e) {
                throw new UnknownTopicOrPartitionException("Another instance has just created " + topic + ".", e);
            } catch (RetriableException e) {
                throw e;
            } catch (ApiException e) {
                throw new Obstacle(
                        ("Cannot create the internal topic \"%s\": %s Grant Create on topics that start with \"%s-\","
                                        + " correct replication.factor or topic.*, or create the topic yourself.")
                                .formatted(topic, e.getMessage(), config.applicationId()),
                        e);
            }
        });
        LOG.info(
                "Created the internal topics {}",
                topics.stream().map(NewTopic::name).toList());
    }

    private static void checkPartitions(NewTopic topic, int actual) {
        if (actual != topic.numPartitions()) {
            throw new StreamsException(
                    ("The internal topic \"%s\" has %d partitions, but the source topics call for %d,"
                                    + " so keys would not meet their state. " + AFRESH)
                            .formatted(topic.name(), actual, topic.numPartitions()));
        }
    }

    /** A policy that drops more than the engine expects would lose state or records without a sign. */
    private static void checkCleanup(NewTopic topic, Map<String, String> actual) {
        String expected = topic.configs().getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, "");
        String found = actual.getOrDefault(TopicConfig.CLEANUP_POLICY_CONFIG, expected);
        boolean keepsForEver = "-1".equals(actual.get(TopicConfig.RETENTION_MS_CONFIG))
                && "-1".equals(actual.get(TopicConfig.RETENTION_BYTES_CONFIG));
        boolean compacts = adds(found, expected, TopicConfig.CLEANUP_POLICY_COMPACT)
                && topic.name().endsWith("-repartition");
        boolean expires = adds(found, expected, TopicConfig.CLEANUP_POLICY_DELETE) && !keepsForEver;
        if (compacts || (expires && !found.contains(TopicConfig.CLEANUP_POLICY_COMPACT))) {
            throw new Obstacle(("The internal topic \"%s\" has cleanup.policy=%s, under which the broker would drop"
                            + " records that are still needed. Change it to %s.")
                    .formatted(topic.name(), found, expected));
        }
        if (expires) {
            LOG.warn(
                    "The changelog \"{}\" has cleanup.policy={}, so a restore lacks the keys that were not written within its retention.",
                    topic.name(),
                    found);
        }
    }

    private static boolean adds(String found, String expected, String policy) {
        return found.contains(policy) && !expected.contains(policy);
    }
}
