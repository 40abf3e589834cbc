package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.Durations;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/**
 * A store as the plan has settled it.
 *
 * @param changelogTopic also where logging is off, since serdes are given this name
 * @param cached whether a table's updates wait for the commit
 */
public record StoreSpec(
        StoreDefinition<?> definition,
        Codec<Object> key,
        Codec<Object> value,
        boolean cached,
        String changelogTopic,
        Map<String, String> changelogConfig) {
    public static StoreSpec of(
            StoreDefinition<?> definition, Codec<Object> key, Codec<Object> value, StreamsConfig config) {
        Map<String, String> settings = new HashMap<>();
        settings.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime");
        settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        Storage.OfWindows windows = definition.storage() instanceof Storage.OfWindows found ? found : null;
        if (windows != null) {
            settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, windows.retainDuplicates() ? "delete" : "compact,delete");
        }
        config.originalsWithPrefix(StreamsConfig.TOPIC_PREFIX)
                .forEach((name, given) -> settings.put(name, given.toString()));
        if (windows != null) {
            long margin = config.getLong(StreamsConfig.WINDOW_STORE_CHANGE_LOG_ADDITIONAL_RETENTION_MS_CONFIG);
            settings.put(
                    TopicConfig.RETENTION_MS_CONFIG, Long.toString(Durations.sum(windows.retentionPeriod(), margin)));
        }
        settings.putAll(definition.logConfig());
        boolean cached = definition.isCached() && config.getLong(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG) > 0;
        return new StoreSpec(
                definition,
                key,
                value,
                cached,
                config.applicationId() + "-" + definition.name() + "-changelog",
                Map.copyOf(settings));
    }

    public String name() {
        return definition.name();
    }

    public boolean logged() {
        return definition.loggingEnabled();
    }
}
