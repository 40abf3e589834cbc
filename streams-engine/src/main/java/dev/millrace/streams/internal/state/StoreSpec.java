package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.TopologyException;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.Durations;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/**
 * A store as the plan has settled it.
 *
 * @param cached whether a table's updates wait for the commit
 * @param changelogTopic also where logging is off, since serdes are given this name
 * @param logged whether it writes that topic
 * @param restoresFromInput whether that topic is an input of the task, which is replayed and never written
 */
public record StoreSpec(
        StoreDefinition<?> definition,
        Codec<Object> key,
        Codec<Object> value,
        boolean cached,
        String changelogTopic,
        Map<String, String> changelogConfig,
        boolean logged,
        boolean restoresFromInput) {
    private static final long COMPACTION_MARGIN_MS = 86_400_000;

    public static StoreSpec of(
            StoreDefinition<?> definition, Codec<Object> key, Codec<Object> value, StreamsConfig config) {
        Storage storage = definition.storage();
        long retentionMs = storage instanceof Storage.OfWindows windows
                ? windows.retentionPeriod()
                : storage instanceof Storage.OfSessions sessions ? sessions.retentionPeriod() : -1;
        Map<String, String> settings = new HashMap<>();
        settings.put(TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "CreateTime");
        settings.put(
                TopicConfig.CLEANUP_POLICY_CONFIG,
                retentionMs < 0 ? "compact" : definition.retainsDuplicates() ? "delete" : "compact,delete");
        config.originalsWithPrefix(StreamsConfig.TOPIC_PREFIX)
                .forEach((name, given) -> settings.put(name, given.toString()));
        if (retentionMs >= 0) {
            long margin = config.getLong(StreamsConfig.WINDOW_STORE_CHANGE_LOG_ADDITIONAL_RETENTION_MS_CONFIG);
            settings.put(TopicConfig.RETENTION_MS_CONFIG, Long.toString(Durations.sum(retentionMs, margin)));
        }
        if (storage instanceof Storage.OfVersions versions) {
            settings.put(
                    TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG,
                    Long.toString(Durations.sum(versions.historyRetentionMs(), COMPACTION_MARGIN_MS)));
        }
        settings.putAll(definition.logConfig());
        boolean cached = definition.isCached() && config.getLong(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG) > 0;
        return new StoreSpec(
                definition,
                key,
                value,
                cached,
                config.applicationId() + "-" + definition.name() + "-changelog",
                Map.copyOf(settings),
                definition.loggingEnabled(),
                false);
    }

    /** The same store with no changelog of its own, restored from an input that it mirrors. */
    public StoreSpec restoredFrom(String inputTopic) {
        if (definition.timeToLiveMs() > 0) {
            throw new TopologyException(
                    ("The store \"%s\" has a time to live, but %s or addReadOnlyStateStore makes the topic \"%s\" its"
                                    + " changelog, from which a restore would bring expired rows back. Read the topic with stream(...).toTable(...),"
                                    + " which keeps a changelog of its own. That starts empty, so if the application has"
                                    + " run before, have it read the topic again.")
                            .formatted(name(), StreamsConfig.REUSE_KTABLE_SOURCE_TOPICS, inputTopic));
        }
        return new StoreSpec(definition, key, value, cached, inputTopic, Map.of(), false, true);
    }

    StoreSpec withChangelogOf(StoreSpec other) {
        return new StoreSpec(
                definition,
                key,
                value,
                cached,
                other.changelogTopic,
                other.changelogConfig,
                other.logged,
                other.restoresFromInput);
    }

    StoreSpec unlogged() {
        return new StoreSpec(definition, key, value, cached, changelogTopic, Map.of(), false, false);
    }

    public String name() {
        return definition.name();
    }

    /** Stores of one family can read each other's changelogs. */
    public String family() {
        Storage storage = definition.storage();
        return storage instanceof Storage.OfWindows
                ? "window"
                : storage instanceof Storage.OfSessions ? "session" : "key-value";
    }

    /** Whether some topic holds all of it. */
    public boolean isRestorable() {
        return restoresFromInput || logged;
    }

    /** Whether it is restored from the start each time that its task opens, as far as the plan can tell. */
    public boolean isRestoredInFull() {
        return isRestorable() && !definition.storage().persistent();
    }

    /** Whether its task's directory may hold the only copy. */
    public boolean isOnlyCopy() {
        return !isRestorable()
                && (definition.storage().persistent() || definition.isUsers() || definition.usersSupplier() != null);
    }
}
