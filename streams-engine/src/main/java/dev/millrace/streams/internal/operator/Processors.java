package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.processor.api.FixedKeyProcessor;
import dev.millrace.streams.processor.api.FixedKeyProcessorSupplier;
import dev.millrace.streams.processor.api.InternalFixedKeyRecordFactory;
import dev.millrace.streams.processor.api.Processor;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs the user's processors. */
public final class Processors {
    private Processors() {}

    public static <
                    K extends @Nullable Object,
                    V extends @Nullable Object,
                    KOut extends @Nullable Object,
                    VOut extends @Nullable Object>
            Operator<K, V, KOut, VOut> of(ProcessorSupplier<K, V, KOut, VOut> supplier) {
        requireFresh(supplier);
        return node -> {
            Processor<K, V, KOut, VOut> processor = supplier.get();
            UserContext<KOut, VOut> context = new UserContext<>(node);
            return context.run(() -> processor.init(context), processor::process, processor::close);
        };
    }

    public static <K extends @Nullable Object, V extends @Nullable Object, VOut extends @Nullable Object>
            Operator<K, V, K, VOut> ofFixedKey(FixedKeyProcessorSupplier<K, V, VOut> supplier) {
        requireFresh(supplier);
        return node -> {
            FixedKeyProcessor<K, V, VOut> processor = supplier.get();
            UserContext<K, VOut> context = new UserContext<>(node);
            return context.<K, V>run(
                    () -> processor.init(context),
                    record -> processor.process(InternalFixedKeyRecordFactory.create(record)),
                    processor::close);
        };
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
