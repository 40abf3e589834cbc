package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Released;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorContext;
import dev.millrace.streams.processor.api.ProcessorWrapper;
import dev.millrace.streams.processor.api.Record;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One of the DSL's operators in the shape of a processor, so that a {@link ProcessorWrapper} can stand around it. */
final class Wrapped<K, V, KOut, VOut> implements Processor<K, V, KOut, VOut> {
    /** The wrapper may give the processor a context of its own, so the node reaches it this way, while it starts. */
    private static final ThreadLocal<OperatorContext<?, ?>> STARTING = new ThreadLocal<>();

    private final Operator<K, V, KOut, VOut> operator;
    private final List<Runnable> startActions = new ArrayList<>();
    private final List<Runnable> closeActions = new ArrayList<>();
    private @Nullable Step<K, V> step;

    private Wrapped(Operator<K, V, KOut, VOut> operator) {
        this.operator = operator;
    }

    static <K, V, KOut, VOut> Operator<K, V, KOut, VOut> of(
            Operator<K, V, KOut, VOut> operator, String name, ProcessorWrapper wrapper) {
        Operator<K, V, KOut, VOut> outer = new Processors.Plain<>(
                wrapper.<K, V, KOut, VOut>wrapProcessorSupplier(name, () -> new Wrapped<>(operator)));
        return node -> {
            node.onStart(() -> STARTING.set(node));
            Step<K, V> step = outer.wire(node);
            node.onStart(STARTING::remove);
            return step;
        };
    }

    @Override
    @SuppressWarnings("unchecked") // It is the node that this operator was declared for.
    public void init(ProcessorContext<KOut, VOut> context) {
        OperatorContext<KOut, VOut> node = (OperatorContext<KOut, VOut>)
                requireNonNull(STARTING.get(), "A wrapper must start its processor from its own init().");
        step = operator.wire(new Forwarding(node, context));
        startActions.forEach(Runnable::run);
    }

    @Override
    public void process(Record<K, V> record) {
        requireNonNull(step, "The wrapper has not called its processor's init().")
                .accept(record.key(), record.value(), record.timestamp(), record.headers());
    }

    @Override
    public void close() {
        closeActions.forEach(Runnable::run);
    }

    /** The node, but that its output goes through the wrapper's context. */
    private final class Forwarding extends NodeView<KOut, VOut> implements OperatorContext<KOut, VOut> {
        private final ProcessorContext<KOut, VOut> context;

        Forwarding(OperatorContext<KOut, VOut> node, ProcessorContext<KOut, VOut> context) {
            super(node);
            this.context = context;
        }

        @Override
        public Step<KOut, VOut> downstream() {
            return (key, value, timestamp, headers) -> context.forward(new Record<>(key, value, timestamp, headers));
        }

        @Override
        public Map<String, Step<KOut, VOut>> children() {
            Map<String, Step<KOut, VOut>> children = new LinkedHashMap<>();
            for (String child : node.children().keySet()) {
                children.put(
                        child,
                        (key, value, timestamp, headers) ->
                                context.forward(new Record<>(key, value, timestamp, headers), child));
            }
            return children;
        }

        @Override
        public void onStart(Runnable action) {
            startActions.add(action);
        }

        @Override
        public void onClose(Runnable action) {
            closeActions.add(action);
        }

        @Override
        public String nodeName() {
            return node.nodeName();
        }

        @Override
        public StreamsConfig config() {
            return node.config();
        }

        @Override
        public InFlight inFlight() {
            return node.inFlight();
        }

        @Override
        public void keeps(OwnClock clock) {
            node.keeps(clock);
        }

        @Override
        public Mark mark(String name) {
            return node.mark(name);
        }

        @Override
        public <T> T shared(String name, Supplier<T> maker) {
            return node.shared(name, maker);
        }

        @Override
        public void dropped(DropReason reason) {
            node.dropped(reason);
        }

        @Override
        public void release(Released what, Runnable handOn) {
            node.release(what, handOn);
        }
    }
}
