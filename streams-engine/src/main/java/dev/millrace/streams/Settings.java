package dev.millrace.streams;

import static java.util.Objects.requireNonNullElse;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.ValidString.in;

import dev.millrace.streams.errors.DefaultProductionExceptionHandler;
import dev.millrace.streams.errors.DeserializationExceptionHandler;
import dev.millrace.streams.errors.LogAndFailExceptionHandler;
import dev.millrace.streams.errors.LogAndFailProcessingExceptionHandler;
import dev.millrace.streams.errors.ProcessingExceptionHandler;
import dev.millrace.streams.errors.ProductionExceptionHandler;
import dev.millrace.streams.internal.core.TopicNames;
import dev.millrace.streams.internal.dsl.Optimization;
import dev.millrace.streams.processor.FailOnInvalidTimestamp;
import dev.millrace.streams.processor.TimestampExtractor;
import dev.millrace.streams.state.HostInfo;
import dev.millrace.streams.state.RocksDBConfigSetter;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Validator;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.metrics.JmxReporter;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sorts every key of Kafka Streams into honoured, without effect, or refused. */
final class Settings {
    private static final Logger LOG = LoggerFactory.getLogger(StreamsConfig.class);

    private static final String KAFKA_STREAMS_PACKAGE = "org.apache.kafka.streams.";
    private static final Pattern LEGAL_ID = Pattern.compile("[a-zA-Z0-9._-]{1,200}");

    static final ConfigDef DEFINITION = new ConfigDef();

    static {
        Object required = ConfigDef.NO_DEFAULT_VALUE;
        String stateDir =
                Path.of(System.getProperty("java.io.tmpdir"), "millrace").toString();
        honour(StreamsConfig.APPLICATION_ID_CONFIG, ConfigDef.Type.STRING, required, Settings::checkApplicationId);
        honour(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, ConfigDef.Type.LIST, required, null);
        honour(StreamsConfig.CLIENT_ID_CONFIG, ConfigDef.Type.STRING, "", null);
        honour(StreamsConfig.NUM_STREAM_THREADS_CONFIG, ConfigDef.Type.INT, 1, atLeast(1));
        honour(
                StreamsConfig.PROCESSING_GUARANTEE_CONFIG,
                ConfigDef.Type.STRING,
                StreamsConfig.EXACTLY_ONCE_V2,
                in(StreamsConfig.EXACTLY_ONCE_V2, StreamsConfig.AT_LEAST_ONCE));
        honour(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, ConfigDef.Type.LONG, null, unsetOr(atLeast(0)));
        honour(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, ConfigDef.Type.INT, 0, atLeast(0));
        honour(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, ConfigDef.Type.LONG, 10_000L, atLeast(0));
        honour(StreamsConfig.MAX_WARMUP_REPLICAS_CONFIG, ConfigDef.Type.INT, Integer.MAX_VALUE, atLeast(1));
        honour(StreamsConfig.RACK_AWARE_ASSIGNMENT_TAGS_CONFIG, ConfigDef.Type.LIST, "", null);
        honour(StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG, ConfigDef.Type.LONG, 600_000L, atLeast(0));
        honour(StreamsConfig.CONCURRENT_CALL_TIMEOUT_MS_CONFIG, ConfigDef.Type.LONG, 20_000L, atLeast(1));
        honour(StreamsConfig.POLL_MS_CONFIG, ConfigDef.Type.LONG, 100L, atLeast(0));
        honour(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, ConfigDef.Type.LONG, 0L, atLeast(-1));
        honour(StreamsConfig.STREAM_TIME_IDLE_ADVANCE_MS_CONFIG, ConfigDef.Type.LONG, null, unsetOr(atLeast(1)));
        honour(StreamsConfig.WAIT_FOR_CLUSTER_CONFIG, ConfigDef.Type.BOOLEAN, false, null);
        honour(StreamsConfig.TOPOLOGY_GUARD_ENABLED_CONFIG, ConfigDef.Type.BOOLEAN, true, null);
        honour(StreamsConfig.TOPOLOGY_GUARD_ACCEPT_LOSS_CONFIG, ConfigDef.Type.STRING, null, null);
        honour(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, ConfigDef.Type.CLASS, null, subtypeOf(Serde.class));
        honour(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, ConfigDef.Type.CLASS, null, subtypeOf(Serde.class));
        honour(
                StreamsConfig.DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG,
                ConfigDef.Type.CLASS,
                FailOnInvalidTimestamp.class,
                subtypeOf(TimestampExtractor.class));
        honour(
                StreamsConfig.DEFAULT_CLIENT_SUPPLIER_CONFIG,
                ConfigDef.Type.CLASS,
                null,
                subtypeOf(KafkaClientSupplier.class));
        honour(
                StreamsConfig.DESERIALIZATION_EXCEPTION_HANDLER_CLASS_CONFIG,
                ConfigDef.Type.CLASS,
                LogAndFailExceptionHandler.class,
                subtypeOf(DeserializationExceptionHandler.class));
        honour(
                StreamsConfig.PROCESSING_EXCEPTION_HANDLER_CLASS_CONFIG,
                ConfigDef.Type.CLASS,
                LogAndFailProcessingExceptionHandler.class,
                subtypeOf(ProcessingExceptionHandler.class));
        honour(
                StreamsConfig.PRODUCTION_EXCEPTION_HANDLER_CLASS_CONFIG,
                ConfigDef.Type.CLASS,
                DefaultProductionExceptionHandler.class,
                subtypeOf(ProductionExceptionHandler.class));
        honour(
                StreamsConfig.ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG,
                ConfigDef.Type.STRING,
                null,
                unsetOr(Settings::checkTopicName));
        honour(
                StreamsConfig.ERRORS_POLICY_CONFIG,
                ConfigDef.Type.STRING,
                StreamsConfig.ERRORS_STOP,
                in(StreamsConfig.ERRORS_STOP, StreamsConfig.ERRORS_RETRY, StreamsConfig.ERRORS_DEAD_LETTER));
        honour("processing.exception.handler.global.enabled", ConfigDef.Type.BOOLEAN, false, null);
        honour(StreamsConfig.ERRORS_DEAD_LETTER_DROPPED_CONFIG, ConfigDef.Type.BOOLEAN, false, null);
        honour(StreamsConfig.STATE_DIR_CONFIG, ConfigDef.Type.STRING, stateDir, new ConfigDef.NonEmptyString());
        honour(StreamsConfig.STATE_HEAP_MAX_BYTES_CONFIG, ConfigDef.Type.LONG, null, unsetOr(atLeast(1)));
        honour(StreamsConfig.STATE_NATIVE_MAX_BYTES_CONFIG, ConfigDef.Type.LONG, null, unsetOr(atLeast(1)));
        honour(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, ConfigDef.Type.LONG, 10L << 20, atLeast(0));
        honour(
                StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG,
                ConfigDef.Type.CLASS,
                null,
                subtypeOf(RocksDBConfigSetter.class));
        honour(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, ConfigDef.Type.BOOLEAN, false, null);
        honour(
                StreamsConfig.DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_CONFIG,
                ConfigDef.Type.STRING,
                StreamsConfig.DEFAULT_INTERACTIVE_QUERY_ISOLATION_LEVEL_DEFAULT,
                ConfigDef.CaseInsensitiveValidString.in("READ_UNCOMMITTED", "READ_COMMITTED"));
        honour(StreamsConfig.DSL_STORE_SUPPLIERS_CLASS_CONFIG, ConfigDef.Type.CLASS, null, null);
        honour(
                StreamsConfig.TOPOLOGY_OPTIMIZATION_CONFIG,
                ConfigDef.Type.STRING,
                StreamsConfig.NO_OPTIMIZATION,
                (key, value) -> Optimization.parse(value));
        honour(
                StreamsConfig.DSL_STORE_FORMAT_CONFIG,
                ConfigDef.Type.STRING,
                StreamsConfig.DSL_STORE_FORMAT_DEFAULT,
                ConfigDef.CaseInsensitiveValidString.in(
                        StreamsConfig.DSL_STORE_FORMAT_DEFAULT, StreamsConfig.DSL_STORE_FORMAT_HEADERS));
        honour(StreamsConfig.ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG, ConfigDef.Type.BOOLEAN, false, null);
        honour(StreamsConfig.PROCESSOR_WRAPPER_CLASS_CONFIG, ConfigDef.Type.CLASS, null, null);
        honour(
                StreamsConfig.REPLICATION_FACTOR_CONFIG,
                ConfigDef.Type.INT,
                -1,
                ConfigDef.Range.between(-1, Short.MAX_VALUE));
        honour(StreamsConfig.REPARTITION_PURGE_INTERVAL_MS_CONFIG, ConfigDef.Type.LONG, 30_000L, atLeast(0));
        honour(
                StreamsConfig.WINDOW_STORE_CHANGE_LOG_ADDITIONAL_RETENTION_MS_CONFIG,
                ConfigDef.Type.LONG,
                86_400_000L,
                null);
        honour(
                StreamsConfig.APPLICATION_SERVER_CONFIG,
                ConfigDef.Type.STRING,
                "",
                (key, endpoint) -> HostInfo.buildFromEndpoint((String) endpoint));
        honour(StreamsConfig.METRIC_REPORTER_CLASSES_CONFIG, ConfigDef.Type.LIST, JmxReporter.class.getName(), null);
        honour(
                StreamsConfig.METRICS_RECORDING_LEVEL_CONFIG,
                ConfigDef.Type.STRING,
                "INFO",
                in("INFO", "DEBUG", "TRACE"));
        honour(StreamsConfig.METRICS_NUM_SAMPLES_CONFIG, ConfigDef.Type.INT, 2, atLeast(1));
        honour(StreamsConfig.METRICS_SAMPLE_WINDOW_MS_CONFIG, ConfigDef.Type.LONG, 30_000L, atLeast(0));
    }

    /** Ignoring these changes no result and no guarantee. */
    private static final Set<String> WITHOUT_EFFECT = Set.of(
            StreamsConfig.ALLOW_OS_GROUP_WRITE_ACCESS_CONFIG,
            StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG,
            StreamsConfig.BUILT_IN_METRICS_VERSION_CONFIG,
            StreamsConfig.LOG_SUMMARY_INTERVAL_MS_CONFIG,
            StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG,
            StreamsConfig.RACK_AWARE_ASSIGNMENT_NON_OVERLAP_COST_CONFIG,
            StreamsConfig.RACK_AWARE_ASSIGNMENT_STRATEGY_CONFIG,
            StreamsConfig.RACK_AWARE_ASSIGNMENT_TRAFFIC_COST_CONFIG,
            StreamsConfig.STATE_CLEANUP_DIR_MAX_AGE_MS_CONFIG,
            StreamsConfig.STATESTORE_UNCOMMITTED_MAX_BYTES_CONFIG,
            StreamsConfig.TASK_TIMEOUT_MS_CONFIG,
            StreamsConfig.TOPOLOGY_DESCRIPTION_PUSH_ENABLED_CONFIG,
            StreamsConfig.UPGRADE_FROM_CONFIG);

    private static final List<Refusal> REFUSED = List.of(
            new Refusal("cache.max.bytes.buffering", null, "its name is now statestore.cache.max.bytes"),
            new Refusal("default.dsl.store", "rocksDB", "dsl.store.suppliers.class chooses the stores"),
            new Refusal(
                    "default.deserialization.exception.handler",
                    null,
                    "its name is now deserialization.exception.handler"),
            new Refusal("default.production.exception.handler", null, "its name is now production.exception.handler"),
            new Refusal("group.protocol", "classic", "tasks are placed through the classic group protocol"),
            new Refusal("task.assignor.class", null, "Millrace places tasks itself"));

    /** A key that is refused unless it has the one value that describes what the engine does. */
    private record Refusal(String key, @Nullable String harmless, String reason) {
        void check(@Nullable Object value) {
            if (value != null && !value.toString().trim().equalsIgnoreCase(harmless)) {
                throw new ConfigException("Millrace does not honour %s: %s. Remove the setting%s."
                        .formatted(key, reason, harmless == null ? "" : ", or set it to " + harmless));
            }
        }
    }

    private Settings() {}

    /** Refuses what is not honoured, and logs what has no effect. */
    static Map<?, ?> screen(Map<?, ?> given) {
        Map<Object, Object> settings = new HashMap<>(given);
        REFUSED.forEach(refusal -> refusal.check(settings.get(refusal.key())));
        DEFINITION.names().forEach(key -> refuseKafkaStreamsClass(key, settings.get(key)));
        Object catalog = settings.get(StreamsConfig.SERDE_CATALOG_CONFIG);
        if (catalog != null && !(catalog instanceof SerdeCatalog)) {
            throw new ConfigException(StreamsConfig.SERDE_CATALOG_CONFIG + " must be an instance of SerdeCatalog.");
        }
        refuseMissingTags(settings);
        Set<String> ignored = new TreeSet<>(WITHOUT_EFFECT);
        ignored.removeIf(key -> !settings.containsKey(key));
        if (!ignored.isEmpty()) {
            LOG.info("These settings have no effect in Millrace: {}", String.join(", ", ignored));
        }
        return settings;
    }

    /** The keys that are the engine's, so that no client needs them unless it knows them too. */
    static final Set<String> ENGINE_KEYS = Stream.of(
                    DEFINITION.names(),
                    Set.of(StreamsConfig.SERDE_CATALOG_CONFIG),
                    WITHOUT_EFFECT,
                    REFUSED.stream().map(Refusal::key).toList())
            .flatMap(Collection::stream)
            .collect(Collectors.toUnmodifiableSet());

    private static void refuseKafkaStreamsClass(String key, @Nullable Object value) {
        String name = value instanceof Class<?> type
                ? type.getName()
                : String.valueOf(value).trim();
        if (name.startsWith(KAFKA_STREAMS_PACKAGE)) {
            throw new ConfigException("%s names %s, a class of Kafka Streams. Use dev.millrace.streams.%s."
                    .formatted(key, name, name.substring(KAFKA_STREAMS_PACKAGE.length())));
        }
    }

    private static void honour(
            String key, ConfigDef.Type type, @Nullable Object defaultValue, @Nullable Validator validator) {
        DEFINITION.define(key, type, defaultValue, validator, Importance.MEDIUM, "See StreamsConfig.");
    }

    private static void checkApplicationId(String key, @Nullable Object id) {
        if (id == null || !LEGAL_ID.matcher(id.toString()).matches()) {
            throw new ConfigException(
                    key, id, "It starts the names of topics, so use 1 to 200 letters, digits, '.', '_' or '-'.");
        }
    }

    private static void checkTopicName(String key, Object name) {
        if (!TopicNames.isLegal(name.toString())) {
            throw new ConfigException(key, name, TopicNames.RULE);
        }
    }

    private static Validator unsetOr(Validator validator) {
        return (key, value) -> {
            if (value != null) {
                validator.ensureValid(key, value);
            }
        };
    }

    private static Validator subtypeOf(Class<?> expected) {
        return unsetOr((key, value) -> {
            if (!expected.isAssignableFrom((Class<?>) value)) {
                throw new ConfigException(key, value, "Name a class that implements " + expected.getName() + ".");
            }
        });
    }

    private static void refuseMissingTags(Map<Object, Object> settings) {
        String key = StreamsConfig.RACK_AWARE_ASSIGNMENT_TAGS_CONFIG;
        for (Object name :
                (List<?>) ConfigDef.parseType(key, requireNonNullElse(settings.get(key), ""), ConfigDef.Type.LIST)) {
            if (settings.get(StreamsConfig.CLIENT_TAG_PREFIX + name) == null) {
                throw new ConfigException("%s names %s, but this instance has no value for it. Set %3$s%2$s."
                        .formatted(key, name, StreamsConfig.CLIENT_TAG_PREFIX));
            }
        }
    }
}
