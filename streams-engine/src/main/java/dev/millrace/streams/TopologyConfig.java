package dev.millrace.streams;

import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.errors.DeserializationExceptionHandler;
import dev.millrace.streams.errors.ProcessingExceptionHandler;
import dev.millrace.streams.processor.TimestampExtractor;
import dev.millrace.streams.state.BuiltInDslStoreSuppliers;
import dev.millrace.streams.state.DslStoreSuppliers;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.kafka.common.config.AbstractConfig;

/**
 * The settings that a topology is begun with. Of them, the processor wrapper and the check of names act while it is
 * built, and the type and format of the DSL's stores take the place of those that it is run with.
 */
public final class TopologyConfig extends AbstractConfig {
    /** The settings. */
    public final StreamsConfig applicationConfigs;

    /** Whether processing is exactly-once. */
    public final boolean eosEnabled;

    /** The value of {@code statestore.cache.max.bytes}. */
    public final long cacheSize;

    /** The value of {@code max.task.idle.ms}. */
    public final long maxTaskIdleMs;

    /** The class that makes the DSL's stores. */
    public final Class<?> dslStoreSuppliers;

    /** Makes the default timestamp extractor. */
    public final Supplier<TimestampExtractor> timestampExtractorSupplier;

    /** Makes the handler of records that cannot be read. */
    public final Supplier<DeserializationExceptionHandler> deserializationExceptionHandlerSupplier;

    /** Makes the handler of records that cannot be processed. */
    public final Supplier<ProcessingExceptionHandler> processingExceptionHandlerSupplier;

    /** Whether generated names of stores and internal topics are refused. */
    public final boolean ensureExplicitInternalResourceNaming;

    /** Takes an application's settings. */
    public TopologyConfig(StreamsConfig configs) {
        super(StreamsConfig.configDef(), configs.originals(), false);
        this.applicationConfigs = configs;
        this.eosEnabled = configs.exactlyOnce();
        this.cacheSize = configs.getLong(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG);
        this.maxTaskIdleMs = configs.getLong(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG);
        this.dslStoreSuppliers = requireNonNullElse(
                configs.getClass(StreamsConfig.DSL_STORE_SUPPLIERS_CLASS_CONFIG),
                BuiltInDslStoreSuppliers.RocksDBDslStoreSuppliers.class);
        this.timestampExtractorSupplier = configs::defaultTimestampExtractor;
        this.deserializationExceptionHandlerSupplier = configs::deserializationExceptionHandler;
        this.processingExceptionHandlerSupplier = configs::processingExceptionHandler;
        this.ensureExplicitInternalResourceNaming =
                configs.getBoolean(StreamsConfig.ENSURE_EXPLICIT_INTERNAL_RESOURCE_NAMING_CONFIG);
    }

    /** What makes the DSL's stores, if the settings name it. */
    public Optional<DslStoreSuppliers> resolveDslStoreSuppliers() {
        return Optional.ofNullable(applicationConfigs.getConfiguredInstance(
                StreamsConfig.DSL_STORE_SUPPLIERS_CLASS_CONFIG, DslStoreSuppliers.class));
    }
}
