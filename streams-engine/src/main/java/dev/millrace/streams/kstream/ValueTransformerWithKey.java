package dev.millrace.streams.kstream;

import dev.millrace.streams.processor.ProcessorContext;
import org.jspecify.annotations.Nullable;

/** Gives a table's rows new values, with the help of stores and of the record's metadata. */
public interface ValueTransformerWithKey<
        K extends @Nullable Object, V extends @Nullable Object, VR extends @Nullable Object> {
    /** Called once, before the first row. */
    void init(ProcessorContext context);

    /** The row's new value, or null to delete it. It is also called for a deleted row, with a null value. */
    VR transform(K readOnlyKey, V value);

    /** Called once, when the task closes. */
    void close();
}
