package dev.millrace.streams.processor.api;

import dev.millrace.streams.state.StoreBuilder;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.Configurable;
import org.jspecify.annotations.Nullable;

/**
 * Stands around every processor of a topology, the DSL's too, for tracing or counting. Name its class in {@code
 * processor.wrapper.class}, in the {@code TopologyConfig} that the builder or the topology is constructed with.
 */
public interface ProcessorWrapper extends Configurable {
    /** Gives the supplier back as it is. */
    static <
                    KIn extends @Nullable Object,
                    VIn extends @Nullable Object,
                    KOut extends @Nullable Object,
                    VOut extends @Nullable Object>
            WrappedProcessorSupplier<KIn, VIn, KOut, VOut> asWrapped(
                    ProcessorSupplier<KIn, VIn, KOut, VOut> processorSupplier) {
        return new WrappedProcessorSupplier<>() {
            @Override
            public Processor<KIn, VIn, KOut, VOut> get() {
                return processorSupplier.get();
            }

            @Override
            public @Nullable Set<StoreBuilder<?>> stores() {
                return processorSupplier.stores();
            }
        };
    }

    /** Gives the supplier back as it is. */
    static <KIn extends @Nullable Object, VIn extends @Nullable Object, VOut extends @Nullable Object>
            WrappedFixedKeyProcessorSupplier<KIn, VIn, VOut> asWrappedFixedKey(
                    FixedKeyProcessorSupplier<KIn, VIn, VOut> processorSupplier) {
        return new WrappedFixedKeyProcessorSupplier<>() {
            @Override
            public FixedKeyProcessor<KIn, VIn, VOut> get() {
                return processorSupplier.get();
            }

            @Override
            public @Nullable Set<StoreBuilder<?>> stores() {
                return processorSupplier.stores();
            }
        };
    }

    /** Called once, with the application's settings. */
    @Override
    default void configure(Map<String, ?> configs) {}

    /** What to run in place of the named processor. */
    <
                    KIn extends @Nullable Object,
                    VIn extends @Nullable Object,
                    KOut extends @Nullable Object,
                    VOut extends @Nullable Object>
            WrappedProcessorSupplier<KIn, VIn, KOut, VOut> wrapProcessorSupplier(
                    String processorName, ProcessorSupplier<KIn, VIn, KOut, VOut> processorSupplier);

    /** What to run in place of the named processor, which keeps its records' keys. */
    <KIn extends @Nullable Object, VIn extends @Nullable Object, VOut extends @Nullable Object>
            WrappedFixedKeyProcessorSupplier<KIn, VIn, VOut> wrapFixedKeyProcessorSupplier(
                    String processorName, FixedKeyProcessorSupplier<KIn, VIn, VOut> processorSupplier);
}
