package dev.millrace.streams.processor.api;

import org.jspecify.annotations.Nullable;

/** Makes a {@link FixedKeyRecord}, for the engine and for tests. A processor that used it could break partitioning. */
public final class InternalFixedKeyRecordFactory {
    private InternalFixedKeyRecordFactory() {}

    /** A copy of the record whose key is fixed. */
    public static <KIn extends @Nullable Object, VIn extends @Nullable Object> FixedKeyRecord<KIn, VIn> create(
            Record<KIn, VIn> record) {
        return new FixedKeyRecord<>(record.withHeaders(record.headers()));
    }
}
