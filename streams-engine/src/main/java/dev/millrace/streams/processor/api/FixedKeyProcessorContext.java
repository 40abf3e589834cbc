package dev.millrace.streams.processor.api;

import org.jspecify.annotations.Nullable;

/** A fixed-key processor's context, through which it forwards. */
public interface FixedKeyProcessorContext<KForward extends @Nullable Object, VForward extends @Nullable Object>
        extends ProcessingContext {
    /** Sends the record to every child. */
    <K extends KForward, V extends VForward> void forward(FixedKeyRecord<K, V> record);

    /** Sends the record to one child. */
    <K extends KForward, V extends VForward> void forward(FixedKeyRecord<K, V> record, @Nullable String childName);
}
