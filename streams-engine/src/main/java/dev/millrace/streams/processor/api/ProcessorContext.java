package dev.millrace.streams.processor.api;

import org.jspecify.annotations.Nullable;

/** A processor's context, through which it forwards. The children have run by the time that a call returns. */
public interface ProcessorContext<KForward extends @Nullable Object, VForward extends @Nullable Object>
        extends ProcessingContext {
    /** Sends the record to every child. */
    <K extends KForward, V extends VForward> void forward(Record<K, V> record);

    /** Sends the record to one child. */
    <K extends KForward, V extends VForward> void forward(Record<K, V> record, @Nullable String childName);
}
