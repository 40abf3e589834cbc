package dev.millrace.streams.processor.api;

import org.jspecify.annotations.Nullable;

/** A step that users write. Each task has its own, and calls it from one thread. */
public interface Processor<
        KIn extends @Nullable Object,
        VIn extends @Nullable Object,
        KOut extends @Nullable Object,
        VOut extends @Nullable Object> {
    /** Runs before the first record, once the stores are restored. */
    default void init(ProcessorContext<KOut, VOut> context) {}

    /** Takes one record. */
    void process(Record<KIn, VIn> record);

    /** Runs when the task closes. The engine closes the stores. */
    default void close() {}
}
