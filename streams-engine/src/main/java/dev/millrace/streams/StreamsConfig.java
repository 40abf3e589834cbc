package dev.millrace.streams;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.errors.DeserializationExceptionHandler;
import dev.millrace.streams.errors.ProcessingExceptionHandler;
import dev.millrace.streams.errors.ProductionExceptionHandler;
import dev.millrace.streams.internal.dsl.Optimization;
import dev.millrace.streams.processor.TimestampExtractor;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.config.AbstractConfig;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The settings of an application, under Kafka Streams' keys. A key of a Kafka client reaches every client that knows it,
 * or just one kind if it has that kind's prefix. Any other key reaches all clients, serdes and processors as it is.
 *
 * <p>A setting that the engine does not honour is refused with a {@link ConfigException}, unless ignoring it cannot
 * change a result or a guarantee; then one log line says so.
 */
public class StreamsConfig extends AbstractConfig {
    /** Names the application: its consumer group, and the prefix of its internal topics. Required. */
    public static final String APPLICATION_ID_CONFIG = "application.id";

    /** The brokers to contact first, as {@code host:port} pairs. Required. */
    public static final String BOOTSTRAP_SERVERS_CONFIG = "bootstrap.servers";

    /** The prefix of thread names and client ids. The default is the application id. */
    public static final String CLIENT_ID_CONFIG = "client.id";

    /** How many threads run tasks in this instance. */
    public static final String NUM_STREAM_THREADS_CONFIG = "num.stream.threads";

    /** {@link #EXACTLY_ONCE_V2}, the default, or {@link #AT_LEAST_ONCE}. */
    public static final String PROCESSING_GUARANTEE_CONFIG = "processing.guarantee";

    /** The time between commits. Unset, it is 100 ms when caught up and one second with a backlog. */
    public static final String COMMIT_INTERVAL_MS_CONFIG = "commit.interval.ms";

    /** The longest that an idle thread waits for input before it looks at its punctuators again. */
    public static final String POLL_MS_CONFIG = "poll.ms";

    /** How long a task with several inputs waits for one that has no records on the broker. */
    public static final String MAX_TASK_IDLE_MS_CONFIG = "max.task.idle.ms";

    /** Whether a missing topic, a denied right or a lack of transactions is waited out instead of being fatal. */
    public static final String WAIT_FOR_CLUSTER_CONFIG = "wait.for.cluster";

    /** How long one call of {@code mapValuesConcurrently} may take before it counts as failed. */
    public static final String CONCURRENT_CALL_TIMEOUT_MS_CONFIG = "concurrent.call.timeout.ms";

    /** After so long without input, a task's time moves on with the wall clock. Unset, only records move it. */
    public static final String STREAM_TIME_IDLE_ADVANCE_MS_CONFIG = "stream.time.idle.advance.ms";

    /** Whether topologies are recorded on the brokers, so that one which would orphan state does not start. */
    public static final String TOPOLOGY_GUARD_ENABLED_CONFIG = "topology.guard.enabled";

    /** The token that such a refusal prints, which lets that one edit start. */
    public static final String TOPOLOGY_GUARD_ACCEPT_LOSS_CONFIG = "topology.guard.accept.loss";

    /** The class of the serde for keys that have no other. */
    public static final String DEFAULT_KEY_SERDE_CLASS_CONFIG = "default.key.serde";

    /** The class of the serde for values that have no other. */
    public static final String DEFAULT_VALUE_SERDE_CLASS_CONFIG = "default.value.serde";

    /** An instance of {@link SerdeCatalog}. */
    public static final String SERDE_CATALOG_CONFIG = "serde.catalog";

    /** The class of the timestamp extractor for sources that have no other. */
    public static final String DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG = "default.timestamp.extractor";

    /** The class of a {@link KafkaClientSupplier}, used unless the constructor is given one. */
    public static final String DEFAULT_CLIENT_SUPPLIER_CONFIG = "default.client.supplier";

    /** The directory under which local state is kept. */
    public static final String STATE_DIR_CONFIG = "state.dir";

    /** The heap that all stores of the process may fill. The default is derived from the heap's limit. */
    public static final String STATE_HEAP_MAX_BYTES_CONFIG = "state.heap.max.bytes";

    /** The native memory that RocksDB may use in the process. The default is derived from the heap and the machine's limit. */
    public static final String STATE_NATIVE_MAX_BYTES_CONFIG = "state.native.max.bytes";

    /** Zero makes every table emit each update at once. Any other value leaves caching on. */
    public static final String STATESTORE_CACHE_MAX_BYTES_CONFIG = "statestore.cache.max.bytes";

    /** The class of the {@code DslStoreSuppliers} that make the DSL's stores. The default is RocksDB. */
    public static final String DSL_STORE_SUPPLIERS_CLASS_CONFIG = "dsl.store.suppliers.class";

    /** Which optimizations {@code StreamsBuilder.build(Properties)} applies. */
    public static final String TOPOLOGY_OPTIMIZATION_CONFIG = "topology.optimization";

    /** The replication factor of internal topics; -1 leaves it to the broker. */
    public static final String REPLICATION_FACTOR_CONFIG = "replication.factor";

    /** How often processed records are deleted from repartition topics. */
    public static final String REPARTITION_PURGE_INTERVAL_MS_CONFIG = "repartition.purge.interval.ms";

    /** How much longer than its store a window changelog keeps records. */
    public static final String WINDOW_STORE_CHANGE_LOG_ADDITIONAL_RETENTION_MS_CONFIG =
            "windowstore.changelog.additional.retention.ms";

    /** The {@code host:port} at which this instance answers queries. */
    public static final String APPLICATION_SERVER_CONFIG = "application.server";

    /** The classes of the reporters of the clients' metrics and of users' sensors. */
    public static final String METRIC_REPORTER_CLASSES_CONFIG = "metric.reporters";

    /** The finest level of sensor that records. */
    public static final String METRICS_RECORDING_LEVEL_CONFIG = "metrics.recording.level";

    /** How many samples a rate is computed from. */
    public static final String METRICS_NUM_SAMPLES_CONFIG = "metrics.num.samples";

    /** The length of one such sample. */
    public static final String METRICS_SAMPLE_WINDOW_MS_CONFIG = "metrics.sample.window.ms";

    /** Has no effect: a partition buffers at most one poll. */
    public static final String BUFFERED_RECORDS_PER_PARTITION_CONFIG = "buffered.records.per.partition";

    /** How many other instances keep a warm copy of each store. None by default. */
    public static final String NUM_STANDBY_REPLICAS_CONFIG = "num.standby.replicas";

    /** How long the directory of a task that has moved away is kept. Ten minutes by default. */
    public static final String STATE_CLEANUP_DELAY_MS_CONFIG = "state.cleanup.delay.ms";

    /** Has no effect: an outage of the broker is waited out, however long it lasts. */
    public static final String TASK_TIMEOUT_MS_CONFIG = "task.timeout.ms";

    /** Passed to every Kafka client. */
    public static final String SECURITY_PROTOCOL_CONFIG = "security.protocol";

    /** Passed to every Kafka client. */
    public static final String CONNECTIONS_MAX_IDLE_MS_CONFIG = "connections.max.idle.ms";

    /** Passed to every Kafka client. */
    public static final String METADATA_MAX_AGE_CONFIG = "metadata.max.age.ms";

    /** Passed to every Kafka client. */
    public static final String RECEIVE_BUFFER_CONFIG = "receive.buffer.bytes";

    /** Passed to every Kafka client. */
    public static final String SEND_BUFFER_CONFIG = "send.buffer.bytes";

    /** Passed to every Kafka client. */
    public static final String RECONNECT_BACKOFF_MS_CONFIG = "reconnect.backoff.ms";

    /** Passed to every Kafka client. */
    public static final String RECONNECT_BACKOFF_MAX_MS_CONFIG = "reconnect.backoff.max.ms";

    /** Passed to every Kafka client. */
    public static final String REQUEST_TIMEOUT_MS_CONFIG = "request.timeout.ms";

    /** Passed to every Kafka client. */
    public static final String RETRY_BACKOFF_MS_CONFIG = "retry.backoff.ms";

    /** Passed to every Kafka client. */
    public static final String ENABLE_METRICS_PUSH_CONFIG = "enable.metrics.push";

    /** A guarantee: after a crash, records may be processed again. */
    public static final String AT_LEAST_ONCE = "at_least_once";

    /** A guarantee: output, state and offsets commit in one transaction. */
    public static final String EXACTLY_ONCE_V2 = "exactly_once_v2";

    /** The value of {@link #TOPOLOGY_OPTIMIZATION_CONFIG} that leaves the topology as written. */
    public static final String NO_OPTIMIZATION = "none";

    /** The value of {@link #TOPOLOGY_OPTIMIZATION_CONFIG} that asks for every optimization. */
    public static final String OPTIMIZE = "all";

    /** The prefix of settings for every consumer. */
    public static final String CONSUMER_PREFIX = "consumer.";

    /** The prefix of settings for the consumers of input topics. */
    public static final String MAIN_CONSUMER_PREFIX = "main.consumer.";

    /** The prefix of settings for the consumers of changelogs. */
    public static final String RESTORE_CONSUMER_PREFIX = "restore.consumer.";

    /** The prefix of settings for the producers. */
    public static final String PRODUCER_PREFIX = "producer.";

    /** The prefix of settings for the admin client. */
    public static final String ADMIN_CLIENT_PREFIX = "admin.";

    /** The prefix of settings for new internal topics. */
    public static final String TOPIC_PREFIX = "topic.";

    /** The class of the handler of records that cannot be read. */
    public static final String DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG = "deserialization.exception.handler";

    /** The class of the handler of exceptions from steps and punctuators. */
    public static final String PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG = "processing.exception.handler";

    /** The class of the handler of records that cannot be written. */
    public static final String PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG = "production.exception.handler";

    /** The topic to which the built-in handlers send failed records. */
    public static final String ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG = "errors.dead.letter.queue.topic.name";

    /** What follows when a record cannot be read, processed or written, and no handler skips it. The default is {@link #ERRORS_STOP}. */
    public static final String ERRORS_POLICY_CONFIG = "errors.policy";

    /** An error policy: the thread fails, as in Kafka Streams. */
    public static final String ERRORS_STOP = "stop";

    /** An error policy: the task waits at the record and tries it again, while other tasks go on. */
    public static final String ERRORS_RETRY = "retry";

    /** An error policy: the record goes to the dead-letter topic, in the same transaction, and has no other effect. */
    public static final String ERRORS_DEAD_LETTER = "dead-letter";

    /** Whether records that are dropped as late or for a null key go to the dead-letter topic too. */
    public static final String ERRORS_DEAD_LETTER_DROPPED_CONFIG = "errors.dead.letter.dropped";

    /** The class that wraps every processor. */
    public static final String PROCESSOR_WRAPPER_CLASS_CONFIG = "processor.wrapper.class";

    /** Whether a store or an internal topic with a generated name is refused. */
    public static final String ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG =
            "ensure.explicit.internal.resource.naming";

    /** Whether the DSL's stores keep headers. */
    public static final String DSL_STORE_FORMAT_CONFIG = "dsl.store.format";

    /** A store format: values with timestamps. */
    public static final String DSL_STORE_FORMAT_DEFAULT = "DEFAULT";

    /** A store format: values with timestamps and headers. */
    public static final String DSL_STORE_FORMAT_HEADERS = "HEADERS";

    /** The class that adjusts RocksDB's options. */
    public static final String ROCKSDB_CONFIG_SETTER_CLASS_CONFIG = "rocksdb.config.setter";

    /** Whether queries see writes that are not yet committed. */
    public static final String DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_CONFIG =
            "default.interactive.query.isolation.level";

    /** The default isolation level of queries. */
    public static final String DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_DEFAULT = "READ_UNCOMMITTED";

    /** The protocol of the consumer group. Only {@code classic} is accepted. */
    public static final String GROUP_PROTOCOL_CONFIG = "group.protocol";

    /** The one group protocol. */
    public static final String DEFAULT_GROUP_PROTOCOL = "classic";

    /** Refused: Millrace places tasks itself. */
    public static final String TASK_ASSIGNOR_CLASS_CONFIG = "task.assignor.class";

    /** The prefix of settings for the consumer of global stores' topics. */
    public static final String GLOBAL_CONSUMER_PREFIX = "global.consumer.";

    /** The prefix of tags that describe where an instance runs. */
    public static final String CLIENT_TAG_PREFIX = "client.tag.";

    /** An optimization: a table's source topic is its changelog. */
    public static final String REUSE_KTABLE_SOURCE_TOPICS = "reuse.ktable.source.topics";

    /** An optimization: one repartition topic serves all steps below a change of key. */
    public static final String MERGE_REPARTITION_TOPICS = "merge.repartition.topics";

    /** An optimization: a stream joined with itself has one store. */
    public static final String SINGLE_STORE_SELF_JOIN = "single.store.self.join";

    /** The one version of the built-in metrics. */
    public static final String METRICS_LATEST = "latest";

    /** How many changelog offsets an instance may be behind when a task moves to it. 10,000 by default. */
    public static final String ACCEPTABLE_RECOVERY_LAG_CONFIG = "acceptable.recovery.lag";

    /** Has no effect. */
    public static final String ALLOW_OS_GROUP_WRITE_ACCESS_CONFIG = "allow.os.group.write.access";

    /** Has no effect. */
    public static final String BUILT_IN_METRICS_VERSION_CONFIG = "built.in.metrics.version";

    /** Has no effect. */
    public static final String LOG_SUMMARY_INTERVAL_MS_CONFIG = "log.summary.interval.ms";

    /** How many tasks of the whole application may warm up at once. There is no limit by default. */
    public static final String MAX_WARMUP_REPLICAS_CONFIG = "max.warmup.replicas";

    /** Has no effect. */
    public static final String PROBING_REBALANCE_INTERVAL_MS_CONFIG = "probing.rebalance.interval.ms";

    /** Has no effect. */
    public static final String RACK_AWARE_ASSIGNMENT_NON_OVERLAP_COST_CONFIG = "rack.aware.assignment.non_overlap_cost";

    /** Has no effect. */
    public static final String RACK_AWARE_ASSIGNMENT_STRATEGY_CONFIG = "rack.aware.assignment.strategy";

    /** The names of the {@code client.tag.*} settings in which the copies of a task should differ, such as a zone. */
    public static final String RACK_AWARE_ASSIGNMENT_TAGS_CONFIG = "rack.aware.assignment.tags";

    /** Has no effect. */
    public static final String RACK_AWARE_ASSIGNMENT_TRAFFIC_COST_CONFIG = "rack.aware.assignment.traffic_cost";

    /** Has no effect. */
    public static final String STATE_CLEANUP_DIR_MAX_AGE_MS_CONFIG = "state.cleanup.dir.max.age.ms";

    /** Has no effect. */
    public static final String STATESTORE_UNCOMMITTED_MAX_BYTES_CONFIG = "statestore.uncommitted.max.bytes";

    /** Whether queries can ask to see committed writes alone. It costs a copy of each changed value until the commit. */
    public static final String TRANSACTIONAL_STATE_STORES_CONFIG = "enable.transactional.statestores";

    /** Has no effect. */
    public static final String TOPOLOGY_DESCRIPTION_PUSH_ENABLED_CONFIG = "topology.description.push.enabled";

    /** Has no effect. */
    public static final String UPGRADE_FROM_CONFIG = "upgrade.from";

    /** A value of {@link #RACK_AWARE_ASSIGNMENT_STRATEGY_CONFIG}. */
    public static final String RACK_AWARE_ASSIGNMENT_STRATEGY_NONE = "none";

    /** A value of {@link #RACK_AWARE_ASSIGNMENT_STRATEGY_CONFIG}. */
    public static final String RACK_AWARE_ASSIGNMENT_STRATEGY_MIN_TRAFFIC = "min_traffic";

    /** A value of {@link #RACK_AWARE_ASSIGNMENT_STRATEGY_CONFIG}. */
    public static final String RACK_AWARE_ASSIGNMENT_STRATEGY_BALANCE_SUBTOPOLOGY = "balance_subtopology";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_24 = "2.4";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_25 = "2.5";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_26 = "2.6";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_27 = "2.7";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_28 = "2.8";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_30 = "3.0";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_31 = "3.1";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_32 = "3.2";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_33 = "3.3";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_34 = "3.4";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_35 = "3.5";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_36 = "3.6";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_37 = "3.7";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_38 = "3.8";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_39 = "3.9";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_40 = "4.0";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_41 = "4.1";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_42 = "4.2";

    /** A value of {@link #UPGRADE_FROM_CONFIG}. */
    public static final String UPGRADE_FROM_43 = "4.3";

    /** The most tags in {@link #RACK_AWARE_ASSIGNMENT_TAGS_CONFIG}. */
    public static final int MAX_RACK_AWARE_ASSIGNMENT_TAG_LIST_SIZE = 5;

    /** The longest name of a tag. */
    public static final int MAX_RACK_AWARE_ASSIGNMENT_TAG_KEY_LENGTH = 20;

    /** The longest value of a tag. */
    public static final int MAX_RACK_AWARE_ASSIGNMENT_TAG_VALUE_LENGTH = 30;

    /** The value of {@link #STATE_CLEANUP_DIR_MAX_AGE_MS_CONFIG} that sets no age. */
    public static final long STATE_CLEANUP_DIR_MAX_AGE_MS_DISABLED = -1;

    /** The value of {@link #MAX_TASK_IDLE_MS_CONFIG} with which a task never waits for an input. */
    public static final long MAX_TASK_IDLE_MS_DISABLED = -1;

    /**
     * Parses and checks the settings.
     *
     * @throws ConfigException if one is missing, malformed or not honoured
     */
    public StreamsConfig(Map<?, ?> settings) {
        super(Settings.DEFINITION, Settings.screen(settings), false);
    }

    /** The keys that the engine reads, with their types and defaults. */
    public static ConfigDef configDef() {
        return new ConfigDef(Settings.DEFINITION);
    }

    /** Every key of the engine, be it honoured, without effect or refused. The clients' keys are not among them. */
    public static Set<String> knownKeys() {
        return Settings.ENGINE_KEYS;
    }

    /** The key that applies a setting to every consumer alone. */
    public static String consumerPrefix(String key) {
        return CONSUMER_PREFIX + key;
    }

    /** The key that applies a setting to the consumers of input topics alone. */
    public static String mainConsumerPrefix(String key) {
        return MAIN_CONSUMER_PREFIX + key;
    }

    /** The key that applies a setting to the consumers of changelogs alone. */
    public static String restoreConsumerPrefix(String key) {
        return RESTORE_CONSUMER_PREFIX + key;
    }

    /** The key that applies a setting to the consumer of global stores' topics alone. */
    public static String globalConsumerPrefix(String key) {
        return GLOBAL_CONSUMER_PREFIX + key;
    }

    /** The key of a tag. */
    public static String clientTagPrefix(String tag) {
        return CLIENT_TAG_PREFIX + tag;
    }

    /** The key that applies a setting to the producers alone. */
    public static String producerPrefix(String key) {
        return PRODUCER_PREFIX + key;
    }

    /** The key that applies a setting to the admin client alone. */
    public static String adminClientPrefix(String key) {
        return ADMIN_CLIENT_PREFIX + key;
    }

    /** The key that applies a setting to new internal topics alone. */
    public static String topicPrefix(String key) {
        return TOPIC_PREFIX + key;
    }

    /** The value of {@link #APPLICATION_ID_CONFIG}. */
    public String applicationId() {
        return getString(APPLICATION_ID_CONFIG);
    }

    /** Whether the guarantee is {@link #EXACTLY_ONCE_V2}. */
    public boolean exactlyOnce() {
        return EXACTLY_ONCE_V2.equals(getString(PROCESSING_GUARANTEE_CONFIG));
    }

    /** The topic of the error policy's dead letters: the one that is set, or else {@code <application.id>-dead-letters}. */
    public String deadLetterTopic() {
        return requireNonNullElse(
                getString(ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG), applicationId() + "-dead-letters");
    }

    /** The value of {@link #DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_CONFIG}. */
    public IsolationLevel defaultInteractiveQueryIsolationLevel() {
        return IsolationLevel.valueOf(
                getString(DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_CONFIG).toUpperCase(Locale.ROOT));
    }

    /**
     * The single optimizations that a value of {@link #TOPOLOGY_OPTIMIZATION_CONFIG} stands for.
     *
     * @throws ConfigException if it names an unknown one
     */
    public static Set<String> verifyTopologyOptimizationConfigs(String config) {
        return Optimization.parse(config).stream().map(Optimization::toString).collect(Collectors.toSet());
    }

    /** The value of {@link #SERDE_CATALOG_CONFIG}, or null. */
    public @Nullable SerdeCatalog serdeCatalog() {
        return (SerdeCatalog) originals().get(SERDE_CATALOG_CONFIG);
    }

    /** Whether {@link #defaultKeySerde} or {@link #defaultValueSerde} has a serde to give. */
    public boolean hasDefaultSerde(boolean isKey) {
        return catalogDefault(isKey) != null || getClass(defaultSerdeKey(isKey)) != null;
    }

    /**
     * The catalog's default for keys, or else a new, configured instance of {@link #DEFAULT_KEY_SERDE_CLASS_CONFIG}.
     *
     * @throws ConfigException if neither is set
     */
    public Serde<?> defaultKeySerde() {
        return defaultSerde(true);
    }

    /** As {@link #defaultKeySerde}, for values. */
    public Serde<?> defaultValueSerde() {
        return defaultSerde(false);
    }

    /** A new instance of {@link #DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG}. */
    public TimestampExtractor defaultTimestampExtractor() {
        return getConfiguredInstance(DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG, TimestampExtractor.class);
    }

    /** A new instance of {@link #DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG}. */
    public DeserializationExceptionHandler deserializationExceptionHandler() {
        return getConfiguredInstance(
                DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG, DeserializationExceptionHandler.class);
    }

    /** A new instance of {@link #PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG}. */
    public ProcessingExceptionHandler processingExceptionHandler() {
        return getConfiguredInstance(PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG, ProcessingExceptionHandler.class);
    }

    /** A new instance of {@link #PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG}. */
    public ProductionExceptionHandler productionExceptionHandler() {
        return getConfiguredInstance(PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG, ProductionExceptionHandler.class);
    }

    /** The instance's tags, by name. */
    public Map<String, String> getClientTags() {
        return originalsWithPrefix(CLIENT_TAG_PREFIX).entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, tag -> tag.getValue().toString()));
    }

    /** A new instance of {@link #DEFAULT_CLIENT_SUPPLIER_CONFIG}; by default it makes Kafka's own clients. */
    public KafkaClientSupplier getKafkaClientSupplier() {
        return getClass(DEFAULT_CLIENT_SUPPLIER_CONFIG) == null
                ? new StandardClients()
                : getConfiguredInstance(DEFAULT_CLIENT_SUPPLIER_CONFIG, KafkaClientSupplier.class);
    }

    /** The settings of the consumer through which a thread, numbered from 1, reads its input and joins the group. */
    public Map<String, Object> getMainConsumerConfigs(String groupId, String clientId, int threadNumber) {
        return new ClientSettings(this).mainConsumer(groupId, clientId, threadNumber);
    }

    /** The settings of a consumer of changelogs. */
    public Map<String, Object> getRestoreConsumerConfigs(String clientId) {
        return new ClientSettings(this).stateConsumer(clientId, RESTORE_CONSUMER_PREFIX);
    }

    /** The settings of the consumer of global stores' topics. */
    public Map<String, Object> getGlobalConsumerConfigs(String clientId) {
        return new ClientSettings(this).stateConsumer(clientId, GLOBAL_CONSUMER_PREFIX);
    }

    /** The settings of a producer, apart from its transactional id. */
    public Map<String, Object> getProducerConfigs(String clientId) {
        return new ClientSettings(this).producer(clientId);
    }

    /** The settings of the admin client. */
    public Map<String, Object> getAdminConfigs(String clientId) {
        return new ClientSettings(this).admin(clientId);
    }

    private Serde<?> defaultSerde(boolean isKey) {
        Serde<?> fromCatalog = catalogDefault(isKey);
        if (fromCatalog != null) {
            return fromCatalog;
        }
        Class<?> type = getClass(defaultSerdeKey(isKey));
        if (type == null) {
            throw new ConfigException("There is no default serde for %s. Set %s."
                    .formatted(isKey ? "keys" : "values", defaultSerdeKey(isKey)));
        }
        Serde<?> serde = (Serde<?>) Utils.newInstance(type);
        serde.configure(originals(), isKey);
        return serde;
    }

    private @Nullable Serde<?> catalogDefault(boolean isKey) {
        SerdeCatalog catalog = serdeCatalog();
        return catalog == null ? null : catalog.defaultSerde(isKey);
    }

    private static String defaultSerdeKey(boolean isKey) {
        return isKey ? DEFAULT_KEY_SERDE_CLASS_CONFIG : DEFAULT_VALUE_SERDE_CLASS_CONFIG;
    }
}
