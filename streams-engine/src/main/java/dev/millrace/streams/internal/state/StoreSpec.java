package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.state.StoreBuilder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * A store as the plan has settled it.
 *
 * @param key null, like the value's codec, for a builder that is no {@link StoreDefinition}: it brings its own serdes
 * @param changelogTopic also where logging is off, since serdes are given this name
 * @param restoresFromSource whether that topic is the store's input, which is replayed but never written or created
 */
public record StoreSpec(StoreBuilder<?> builder, @Nullable Codec<Object> key, @Nullable Codec<Object> value, String changelogTopic, Map<String, String> changelogConfig, boolean restoresFromSource) {

    public static StoreSpec of(StoreBuilder<?> builder, @Nullable Codec<Object> key, @Nullable Codec<Object> value, StreamsConfig config) {
        Map<String, String> settings = new HashMap<>();
        settings.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime");
        settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        Shape shape = builder instanceof Definition<?> ours ? ours.shape() : null;
        if (shape != null && shape.expires()) { settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, "compact,delete"); }
        config.originalsWithPrefix(StreamsConfig.TOPIC_PREFIX).forEach((name, to) -> settings.put(name, to.toString()));
        if (shape != null && shape.expires()) {
            long extraMs = config.getLong(StreamsConfig.WINDOW_STORE_CHANGE_LOG_ADDITIONAL_RETENTION_MS_CONFIG);
            settings.put(TopicConfig.RETENTION_MS_CONFIG, Long.toString(Times.plus(shape.retentionMs(), extraMs)));
        } else if (shape != null && shape.kind() == Shape.Kind.VERSIONED) {
            settings.put(TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG, Long.toString(Times.plus(shape.retentionMs(), Duration.ofDays(1).toMillis())));
        }
        if (builder instanceof Definition<?> ours && ours.isNeverCompacted()) { settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_DELETE); }
        settings.putAll(builder.logConfig());
        return new StoreSpec(builder, key, value, config.applicationId() + "-" + builder.name() + "-changelog", settings, false);
    }

    /**
     * The same store, restored from the topic that feeds it. Its {@link Changelog} must be given the group's committed
     * offset as the end of its bounds.
     */
    public StoreSpec restoredFrom(String sourceTopic) { return new StoreSpec(builder, key, value, sourceTopic, Map.of(), true); }

    public String name() { return builder.name(); }

    /** Whether it has a changelog topic of its own. */
    public boolean logged() { return builder.loggingEnabled() && !restoresFromSource; }
}
