package dev.millrace.streams.internal.state;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.processor.CommitCallback;
import dev.millrace.streams.processor.StateRestoreCallback;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.StateStoreContext;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.processor.api.RecordMetadata;
import java.io.File;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serde;

/** What a task offers to a store that the user wrote. */
record GuestContext(Guest guest) implements StateStoreContext {
    @Override
    public String applicationId() {
        return config().applicationId();
    }

    @Override
    public TaskId taskId() {
        return guest.host.taskId();
    }

    @Override
    public Optional<RecordMetadata> recordMetadata() {
        InFlight record = guest.host.inFlight();
        TopicPartition input = record.partition;
        return input == null
                ? Optional.empty()
                : Optional.of(new Source(input.topic(), input.partition(), record.offset));
    }

    @Override
    public Serde<?> keySerde() {
        return config().defaultKeySerde();
    }

    @Override
    public Serde<?> valueSerde() {
        return config().defaultValueSerde();
    }

    @Override
    public File stateDir() {
        return guest.directory.toFile();
    }

    @Override
    public StreamsMetrics metrics() {
        return guest.host.metrics();
    }

    @Override
    public void register(StateStore store, StateRestoreCallback restore) {
        guest.register(restore, null);
    }

    @Override
    public void register(StateStore store, StateRestoreCallback restore, CommitCallback onCommit) {
        guest.register(restore, onCommit);
    }

    @Override
    public Map<String, Object> appConfigs() {
        return StateSettings.all(config());
    }

    @Override
    public Map<String, Object> appConfigsWithPrefix(String prefix) {
        return config().originalsWithPrefix(prefix);
    }

    private StreamsConfig config() {
        return guest.host.config();
    }

    private record Source(String topic, int partition, long offset) implements RecordMetadata {}
}
