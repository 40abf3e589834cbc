package dev.millrace.streams.processor;

import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.processor.api.RecordMetadata;
import java.io.File;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serde;

/** What a task offers to a store as it opens. */
public interface StateStoreContext {
    /** The application's id. */
    String applicationId();

    /** The task's id. */
    TaskId taskId();

    /** Where the record in hand came from. */
    Optional<RecordMetadata> recordMetadata();

    /** The default serde for keys. */
    Serde<?> keySerde();

    /** The default serde for values. */
    Serde<?> valueSerde();

    /** The directory for the task's files. */
    File stateDir();

    /** The application's metrics. */
    StreamsMetrics metrics();

    /** Says how the store takes its changelog's records. */
    void register(StateStore store, StateRestoreCallback restore);

    /** As {@link #register(StateStore, StateRestoreCallback)}, with a callback that runs after the store is committed. */
    void register(StateStore store, StateRestoreCallback restore, CommitCallback onCommit);

    /** All of the application's settings. */
    Map<String, Object> appConfigs();

    /** The settings that start with the prefix, without it. */
    Map<String, Object> appConfigsWithPrefix(String prefix);
}
