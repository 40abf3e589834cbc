package dev.millrace.streams.processor.api;

import org.jspecify.annotations.Nullable;

/** A {@link Processor} that cannot change keys. */
public interface FixedKeyProcessor<
        KIn extends @Nullable Object, VIn extends @Nullable Object, VOut extends @Nullable Object> {
    /** Runs before the first record, once the stores are restored. */
    default void init(FixedKeyProcessorContext<KIn, VOut> context) {}

    /** Takes one record. */
    void process(FixedKeyRecord<KIn, VIn> record);

    /** Runs when the task closes. The engine closes the stores. */
    default void close() {}
}
