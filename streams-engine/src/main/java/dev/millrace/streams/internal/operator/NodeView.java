package dev.millrace.streams.internal.operator;

import dev.millrace.streams.StreamsMetrics;
import dev.millrace.streams.processor.Cancellable;
import dev.millrace.streams.processor.PunctuationType;
import dev.millrace.streams.processor.Punctuator;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.processor.api.ProcessingContext;
import dev.millrace.streams.processor.api.RecordMetadata;
import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.common.serialization.Serde;
import org.jspecify.annotations.Nullable;

/** What all the faces of a node have in common: they leave these questions to it. */
abstract class NodeView<K extends @Nullable Object, V extends @Nullable Object> implements ProcessingContext {
    final OperatorContext<K, V> node;

    NodeView(OperatorContext<K, V> node) {
        this.node = node;
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // The signature is Kafka Streams'.
    public <S extends StateStore> S getStateStore(String name) {
        return node.getStateStore(name);
    }

    @Override
    public String applicationId() {
        return node.applicationId();
    }

    @Override
    public TaskId taskId() {
        return node.taskId();
    }

    @Override
    public Optional<RecordMetadata> recordMetadata() {
        return node.recordMetadata();
    }

    @Override
    public Serde<?> keySerde() {
        return node.keySerde();
    }

    @Override
    public Serde<?> valueSerde() {
        return node.valueSerde();
    }

    @Override
    public File stateDir() {
        return node.stateDir();
    }

    @Override
    public StreamsMetrics metrics() {
        return node.metrics();
    }

    @Override
    public Cancellable schedule(Duration interval, PunctuationType type, Punctuator callback) {
        return node.schedule(interval, type, callback);
    }

    @Override
    public Cancellable schedule(Instant startTime, Duration interval, PunctuationType type, Punctuator callback) {
        return node.schedule(startTime, interval, type, callback);
    }

    @Override
    public void commit() {
        node.commit();
    }

    @Override
    public Map<String, Object> appConfigs() {
        return node.appConfigs();
    }

    @Override
    public Map<String, Object> appConfigsWithPrefix(String prefix) {
        return node.appConfigsWithPrefix(prefix);
    }

    @Override
    public long currentSystemTimeMs() {
        return node.currentSystemTimeMs();
    }

    @Override
    public long currentStreamTimeMs() {
        return node.currentStreamTimeMs();
    }
}
