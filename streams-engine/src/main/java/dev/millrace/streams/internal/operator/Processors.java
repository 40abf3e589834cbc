package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.processor.ConnectedStoreProvider;
import dev.millrace.streams.processor.api.FixedKeyProcessor;
import dev.millrace.streams.processor.api.FixedKeyProcessorSupplier;
import dev.millrace.streams.processor.api.InternalFixedKeyRecordFactory;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import dev.millrace.streams.processor.api.ProcessorWrapper;
import dev.millrace.streams.state.StoreBuilder;
import java.util.Set;
import java.util.function.Supplier;

/** Runs the user's processors. */
public final class Processors {
    private Processors() {}

    public static <K, V, KOut, VOut> Operator<K, V, KOut, VOut> of(ProcessorSupplier<K, V, KOut, VOut> supplier) {
        requireFresh(supplier);
        return new Plain<>(supplier);
    }

    public static <K, V, VOut> Operator<K, V, K, VOut> ofFixedKey(FixedKeyProcessorSupplier<K, V, VOut> supplier) {
        requireFresh(supplier);
        return new FixedKey<>(supplier);
    }

    /** Any operator, with the wrapper around it. A concurrent mapper's work is done where no processor could run. */
    public static Operator<?, ?, ?, ?> wrap(Operator<?, ?, ?, ?> operator, String name, ProcessorWrapper wrapper) {
        if (operator instanceof Concurrent<?, ?, ?>) {
            return operator;
        }
        if (operator instanceof Plain<?, ?, ?, ?> plain) {
            return new Plain<>(wrapper.wrapProcessorSupplier(name, plain.supplier()));
        }
        if (operator instanceof FixedKey<?, ?, ?> fixed) {
            return new FixedKey<>(wrapper.wrapFixedKeyProcessorSupplier(name, fixed.supplier()));
        }
        return Wrapped.of(operator, name, wrapper);
    }

    /** The stores that the operator's supplier brings along, if it is a user's. */
    public static Set<StoreBuilder<?>> storesOf(Operator<?, ?, ?, ?> operator) {
        ConnectedStoreProvider provider = operator instanceof Plain<?, ?, ?, ?> plain
                ? plain.supplier()
                : operator instanceof FixedKey<?, ?, ?> fixed ? fixed.supplier() : null;
        return provider == null ? Set.of() : requireNonNullElse(provider.stores(), Set.of());
    }

    record Plain<K, V, KOut, VOut>(ProcessorSupplier<K, V, KOut, VOut> supplier) implements Operator<K, V, KOut, VOut> {
        @Override
        public Step<K, V> wire(OperatorContext<KOut, VOut> node) {
            Processor<K, V, KOut, VOut> processor = supplier.get();
            UserContext<KOut, VOut> context = new UserContext<>(node);
            return context.run(() -> processor.init(context), processor::process, processor::close);
        }
    }

    private record FixedKey<K, V, VOut>(FixedKeyProcessorSupplier<K, V, VOut> supplier)
            implements Operator<K, V, K, VOut> {
        @Override
        public Step<K, V> wire(OperatorContext<K, VOut> node) {
            FixedKeyProcessor<K, V, VOut> processor = supplier.get();
            UserContext<K, VOut> context = new UserContext<>(node);
            return context.<K, V>run(
                    () -> processor.init(context),
                    record -> processor.process(InternalFixedKeyRecordFactory.create(record)),
                    processor::close);
        }
    }

    private static void requireFresh(Supplier<?> supplier) {
        Object first = requireNonNull(requireNonNull(supplier, "supplier").get(), "The supplier returned null.");
        if (first == supplier.get()) {
            throw new IllegalArgumentException(
                    "The supplier returns the same %s each time, which tasks would share. Have it make a new one."
                            .formatted(first.getClass().getName()));
        }
    }
}
