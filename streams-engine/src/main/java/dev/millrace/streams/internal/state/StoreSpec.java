package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.state.StoreBuilder;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * A store as the plan has settled it.
 *
 * @param key null, like the value's codec, for a builder that is no {@link StoreDefinition}: it brings its own serdes
 * @param changelogTopic also where logging is off, since serdes are given this name
 */
public record StoreSpec(
        StoreBuilder<?> builder,
        @Nullable Codec<Object> key,
        @Nullable Codec<Object> value,
        String changelogTopic,
        Map<String, String> changelogConfig) {

    public static StoreSpec of(
            StoreBuilder<?> builder, @Nullable Codec<Object> key, @Nullable Codec<Object> value, StreamsConfig config) {
        Map<String, String> settings = new HashMap<>();
        settings.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime");
        settings.put(TopicConfig.CLEANUP_POLICY_CONFIG, TopicConfig.CLEANUP_POLICY_COMPACT);
        config.originalsWithPrefix(StreamsConfig.TOPIC_PREFIX).forEach((name, to) -> settings.put(name, to.toString()));
        settings.putAll(builder.logConfig());
        return new StoreSpec(builder, key, value, config.applicationId() + "-" + builder.name() + "-changelog", settings);
    }

    public String name() {
        return builder.name();
    }

    public boolean logged() {
        return builder.loggingEnabled();
    }
}
