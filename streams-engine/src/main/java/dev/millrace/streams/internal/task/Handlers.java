package dev.millrace.streams.internal.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.errors.DefaultProductionExceptionHandler;
import dev.millrace.streams.errors.DeserializationExceptionHandler;
import dev.millrace.streams.errors.LogAndFailProcessingExceptionHandler;
import dev.millrace.streams.errors.ProcessingExceptionHandler;
import dev.millrace.streams.errors.ProductionExceptionHandler;
import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.Copies;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.processor.api.Record;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** Puts one task's failures to the user's three exception handlers, and sends the dead letters that they ask for. */
final class Handlers {
    private static final String IN_GLOBAL_STORES = "processing.exception.handler.global.enabled";

    private final TaskContext task;
    private final DeserializationExceptionHandler reading;
    private final ProcessingExceptionHandler processing;
    private final ProductionExceptionHandler writing;

    /** Makes the error policy's dead letters, which so have the built-in handlers' format. */
    private final ProcessingExceptionHandler letters = new LogAndFailProcessingExceptionHandler();

    private final boolean policyDecides;
    private final boolean keepsDropped;
    private @Nullable ConsumerRecord<byte[], byte[]> lastDropped;

    /** Whether a refused record needs its context, which costs an object for each send. */
    final boolean watchesSends;

    Handlers(TaskContext task, StreamsConfig config, boolean global) {
        this.task = task;
        this.reading = config.deserializationExceptionHandler();
        this.processing = global && !config.getBoolean(IN_GLOBAL_STORES)
                ? new LogAndFailProcessingExceptionHandler()
                : config.processingExceptionHandler();
        this.writing = config.productionExceptionHandler();
        this.policyDecides = !StreamsConfig.ERRORS_STOP.equals(config.getString(StreamsConfig.ERRORS_POLICY_CONFIG));
        this.keepsDropped = config.getBoolean(StreamsConfig.ERRORS_DEAD_LETTER_DROPPED_CONFIG);
        this.watchesSends = writing.getClass() != DefaultProductionExceptionHandler.class
                || (!policyDecides
                        && config.getString(StreamsConfig.ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG) != null);
        task.inFlight().keepsRaw = watchesSends || processing.getClass() != LogAndFailProcessingExceptionHandler.class;
        letters.configure(Map.of(StreamsConfig.ERRORS_DEAD_LETTER_QUEUE_TOPIC_NAME_CONFIG, config.deadLetterTopic()));
    }

    /** A buffer has no source bytes of what it releases, so its own stand in. */
    private RecordView contextOf(Node node, long timestamp) {
        InFlight record = task.inFlight();
        Released released = task.releasing;
        RecordView view = record.raw == null && released != null
                ? RecordView.of(released, node.name(), task.taskId())
                : RecordView.asRead(record, node.name(), task.taskId());
        return view.at(record.partition, record.offset, timestamp);
    }

    boolean skipsUnreadable(
            Node.Source source, TopicPartition partition, ConsumerRecord<byte[], byte[]> record, Exception failure) {
        RecordView context = new RecordView(
                partition,
                record.offset(),
                record.timestamp(),
                new RecordHeaders(record.headers()),
                record,
                source.name(),
                task.taskId());
        DeserializationExceptionHandler.Response response =
                ask(source, reading, failure, () -> reading.handleError(context, record, failure));
        return follow(
                response.deadLetterQueueRecords(),
                response.result() == DeserializationExceptionHandler.Result.RESUME,
                DropReason.UNREADABLE);
    }

    boolean skipsFailed(Node node, @Nullable Record<?, ?> record, Exception failure) {
        return skipsFailed(
                node,
                contextOf(node, record == null ? task.inFlight().timestamp : record.timestamp()),
                record,
                failure);
    }

    /** For a node that has failed over something that it held back. The handler is shown that, as bytes. */
    boolean skipsReleased(Node node, Released what, Exception failure) {
        return skipsFailed(
                node,
                RecordView.of(what, node.name(), task.taskId()),
                new Record<>(what.key(), Nulls.allow(what.value()), what.timestamp(), what.headers()),
                failure);
    }

    private boolean skipsFailed(Node node, RecordView context, @Nullable Record<?, ?> record, Exception failure) {
        if (!task.mayBeTheRecords(failure)) {
            return false;
        }
        ProcessingExceptionHandler.Response response =
                ask(node, processing, failure, () -> processing.handleError(context, record, failure));
        return follow(
                response.deadLetterQueueRecords(),
                response.result() == ProcessingExceptionHandler.Result.RESUME,
                DropReason.FAILED);
    }

    boolean skipsUnserializable(Node sink, ProducerRecord<?, ?> record, Exception failure, boolean isKey) {
        ProductionExceptionHandler.SerializationExceptionOrigin origin = isKey
                ? ProductionExceptionHandler.SerializationExceptionOrigin.KEY
                : ProductionExceptionHandler.SerializationExceptionOrigin.VALUE;
        return follow(ask(
                        sink,
                        writing,
                        failure,
                        () -> writing.handleSerializationError(
                                contextOf(sink, record.timestamp()), record, failure, origin)))
                == ProductionExceptionHandler.Result.RESUME;
    }

    /** Sends the record in hand to the error policy's topic. */
    void deadLetter(String node, Exception failure) {
        send(List.of(letterFor(RecordView.asRead(task.inFlight(), node, task.taskId()), failure)));
    }

    /** Sends what was held back to the error policy's topic, along with the output of the record that released it. */
    void deadLetter(Released what, String node, Exception failure) {
        ProducerRecord<byte[], byte[]> letter = letterFor(RecordView.of(what, node, task.taskId()), failure);
        task.outbox.send(
                task.output().topic(letter.topic()),
                null,
                Copies.of(letter.key()),
                Copies.of(letter.value()),
                letter.timestamp(),
                letter.headers(),
                null);
    }

    private ProducerRecord<byte[], byte[]> letterFor(RecordView context, Exception failure) {
        ProducerRecord<byte[], byte[]> letter = letters.handleError(context, null, failure)
                .deadLetterQueueRecords()
                .get(0);
        return DeadLetters.fitted(letter, task.output().topic(letter.topic()), task.nowMs);
    }

    /** One record can be dropped several times, as for each of its windows, and makes one dead letter. */
    @SuppressWarnings("ReferenceEquality")
    void dropped(DropReason reason) {
        ConsumerRecord<byte[], byte[]> raw = task.inFlight().raw;
        if (keepsDropped
                && raw != null
                && raw != lastDropped
                && (reason == DropReason.LATE || reason == DropReason.NULL_KEY)) {
            lastDropped = raw;
            deadLetter(
                    "",
                    new StreamsException(
                            reason == DropReason.LATE
                                    ? "The record came after its window had closed."
                                    : "The record has no key."));
        }
    }

    /** Takes note of the record in hand, for a refusal that may come later. */
    Output.Refusal onRefusal(Node sink, long timestamp) {
        RecordView context = contextOf(sink, timestamp);
        return (record, failure) ->
                follow(ask(sink, writing, failure, () -> writing.handleError(context, record, failure)));
    }

    private ProductionExceptionHandler.Result follow(ProductionExceptionHandler.Response response) {
        follow(
                response.deadLetterQueueRecords(),
                response.result() == ProductionExceptionHandler.Result.RESUME,
                DropReason.UNWRITABLE);
        return response.result();
    }

    private boolean follow(List<ProducerRecord<byte[], byte[]>> deadLetters, boolean skips, DropReason reason) {
        // A record that the policy tries again is no dead letter yet.
        if (skips || !policyDecides) {
            send(deadLetters);
        }
        if (skips) {
            task.dropped(reason);
        }
        return skips;
    }

    private void send(List<ProducerRecord<byte[], byte[]>> deadLetters) {
        for (ProducerRecord<byte[], byte[]> letter : deadLetters) {
            task.outbox.sendNow(
                    task.output().topic(letter.topic()),
                    letter.partition(),
                    Copies.of(letter.key()),
                    Copies.of(letter.value()),
                    requireNonNullElse(letter.timestamp(), task.nowMs),
                    letter.headers(),
                    null);
        }
    }

    private <R> R ask(Node node, Object handler, Exception failure, Supplier<R> question) {
        try {
            return requireNonNull(question.get(), "The handler returned null.");
        } catch (RuntimeException e) {
            StreamsException fatal = new StreamsException(
                    "%s failed over a %s. Have it return a response."
                            .formatted(
                                    handler.getClass().getName(),
                                    failure.getClass().getName()),
                    e);
            fatal.addSuppressed(failure);
            throw StepFailure.in(node, fatal, task.inFlight());
        }
    }
}
