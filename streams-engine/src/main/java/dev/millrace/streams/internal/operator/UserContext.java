package dev.millrace.streams.internal.operator;

import dev.millrace.streams.errors.StreamsException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.processor.api.FixedKeyProcessorContext;
import dev.millrace.streams.processor.api.FixedKeyRecord;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.Record;
import java.util.function.Consumer;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** What a user's processor sees of its node. */
final class UserContext<KOut extends @Nullable Object, VOut extends @Nullable Object> extends NodeView<KOut, VOut>
        implements ProcessorContext<KOut, VOut>, FixedKeyProcessorContext<KOut, VOut> {

    private final Step<KOut, VOut> downstream;
    private boolean started;

    UserContext(OperatorContext<KOut, VOut> node) {
        super(node);
        this.downstream = node.downstream();
    }

    /** Ties the processor's life to the node's, and gives the step that feeds it. */
    <K extends @Nullable Object, V extends @Nullable Object> Step<K, V> run(
            Runnable init, Consumer<Record<K, V>> process, Runnable close) {
        node.onStart(() -> {
            init.run();
            started = true;
        });
        node.onClose(close);
        InFlight inFlight = node.inFlight();
        return (key, value, timestamp, headers) -> {
            Record<K, V> record = new Record<>(key, value, timestamp, headers);
            long outerTimestamp = inFlight.timestamp;
            Headers outerHeaders = inFlight.headers;
            inFlight.timestamp = timestamp;
            inFlight.headers = record.headers();
            try {
                process.accept(record);
            } finally {
                inFlight.timestamp = outerTimestamp;
                inFlight.headers = outerHeaders;
            }
        };
    }

    @Override
    public <K extends KOut, V extends VOut> void forward(Record<K, V> record) {
        forward(record, null);
    }

    @Override
    public <K extends KOut, V extends VOut> void forward(Record<K, V> record, @Nullable String childName) {
        child(childName).accept(record.key(), record.value(), record.timestamp(), record.headers());
    }

    @Override
    public <K extends KOut, V extends VOut> void forward(FixedKeyRecord<K, V> record) {
        forward(record, null);
    }

    @Override
    public <K extends KOut, V extends VOut> void forward(FixedKeyRecord<K, V> record, @Nullable String childName) {
        child(childName).accept(record.key(), record.value(), record.timestamp(), record.headers());
    }

    private Step<KOut, VOut> child(@Nullable String name) {
        if (!started) {
            throw new StreamsException(
                    "It forwarded from init(), before its children had started. Forward from a punctuator instead.");
        }
        Step<KOut, VOut> child = name == null ? downstream : node.children().get(name);
        if (child == null) {
            throw new StreamsException("It forwarded to \"%s\", but its children are %s. Name one of those."
                    .formatted(name, node.children().keySet()));
        }
        return child;
    }
}
