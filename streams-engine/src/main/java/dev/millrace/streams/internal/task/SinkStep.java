package dev.millrace.streams.internal.task;

import dev.millrace.streams.errors.ProductionExceptionHandler;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.Partitioning;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.core.TopicNames;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.processor.StreamPartitioner;
import dev.millrace.streams.processor.TopicNameExtractor;
import java.util.Arrays;
import java.util.Set;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Serializes a record, and sends it to its topic and partitions. */
final class SinkStep implements Step<Object, Object> {
    private final Node.Sink sink;
    private final TaskContext task;
    private final @Nullable String fixedTopic;
    private final @Nullable TopicNameExtractor<Object, Object> extractor;
    private final Codec<Object> keys;
    private final Codec<Object> values;
    private final @Nullable StreamPartitioner<Object, Object> partitioner;
    private final boolean exposesHeaders;

    private Output.@Nullable Destination fixedDestination;
    private @Nullable String lastLegalTopic;

    SinkStep(Node.Sink sink, TaskContext task) {
        this.sink = sink;
        this.task = task;
        this.fixedTopic = sink.topic();
        this.extractor = sink.extractor();
        this.keys = sink.key();
        this.values = sink.value();
        this.partitioner = sink.partitioner();
        this.exposesHeaders = keys.usesHeaders() || values.usesHeaders() || extractor != null || partitioner != null;
    }

    @Override
    public void accept(Object key, Object value, long timestamp, Headers shared) {
        Headers headers = exposesHeaders ? new RecordHeaders(shared) : shared;
        String topic = extractor == null
                ? fixedTopic
                : extractor.extract(
                        key, value, RecordView.of(task.inFlight(), timestamp, headers, sink.name(), task.taskId()));
        if (topic == null) {
            throw new StreamsException(
                    "Its TopicNameExtractor returned null. Filter such records out before the sink.");
        }
        Output.Destination destination = destination(topic);
        Set<Integer> partitions = partitioner == null
                ? null
                : partitioner
                        .partitions(topic, key, value, headers, destination.partitionCount())
                        .orElse(null);
        if (partitions != null && partitions.isEmpty()) {
            task.dropped(DropReason.NO_PARTITION);
            return;
        }
        byte[] keyBytes;
        byte[] valueBytes;
        boolean inKey = true;
        try {
            keyBytes = keys.encodeOwn(topic, headers, key);
            inKey = false;
            valueBytes = values.encodeOwn(topic, headers, value);
        } catch (RuntimeException e) {
            // The wrong serde is no fault of the record.
            if (e.getCause() instanceof ClassCastException
                    || !task.handlers.skipsUnserializable(
                            sink, new ProducerRecord<>(topic, null, timestamp, key, value, headers), e, inKey)) {
                throw StepFailure.in(sink, e, task.inFlight());
            }
            return;
        }
        RuntimeException objection = destination.objection(keyBytes, valueBytes, timestamp, headers);
        if (objection != null) {
            refused(new ProducerRecord<>(topic, null, timestamp, keyBytes, valueBytes, headers), objection);
            return;
        }
        Output.Refusal refusal = task.handlers.watchesSends ? task.handlers.onRefusal(sink, timestamp) : null;
        if (partitions == null) {
            task.outbox.send(
                    destination,
                    partitionOfInnerKey(keyBytes, destination),
                    keyBytes,
                    valueBytes,
                    timestamp,
                    headers,
                    refusal);
            return;
        }
        for (Integer partition : partitions) {
            if (partition < 0 || partition >= destination.partitionCount()) {
                throw new StreamsException("Its partitioner chose partition %d, but the topic \"%s\" has 0 to %d."
                        .formatted(partition, topic, destination.partitionCount() - 1));
            }
            task.outbox.send(destination, partition, keyBytes, valueBytes, timestamp, headers, refusal);
        }
    }

    private void refused(ProducerRecord<byte[], byte[]> record, RuntimeException objection) {
        if (task.handlers.onRefusal(sink, record.timestamp()).decide(record, objection)
                != ProductionExceptionHandler.Result.RESUME) {
            throw StepFailure.in(
                    sink,
                    new StreamsException(
                            "The topic \"%s\" would refuse the record. %s Correct the record, or raise the limit."
                                    .formatted(record.topic(), objection.getMessage()),
                            objection),
                    task.inFlight());
        }
    }

    private @Nullable Integer partitionOfInnerKey(byte @Nullable [] key, Output.Destination destination) {
        return key == null || sink.windowBytes() == 0
                ? null
                : Partitioning.of(Arrays.copyOf(key, key.length - sink.windowBytes()), destination.partitionCount());
    }

    private Output.Destination destination(String topic) {
        if (extractor != null) {
            if (!topic.equals(lastLegalTopic) && !TopicNames.isLegal(topic)) {
                throw new StreamsException("Its TopicNameExtractor gave no legal name for a topic. " + TopicNames.RULE);
            }
            lastLegalTopic = topic;
            return task.output().topic(topic);
        }
        if (fixedDestination == null) {
            fixedDestination = task.output().topic(topic);
        }
        return fixedDestination;
    }
}
