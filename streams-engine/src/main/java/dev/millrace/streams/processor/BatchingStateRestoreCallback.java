package dev.millrace.streams.processor;

import dev.millrace.streams.KeyValue;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** Takes a changelog's records a batch at a time, oldest first. */
public interface BatchingStateRestoreCallback extends StateRestoreCallback {
    /** Applies the records in order. A null value deletes. */
    void restoreAll(Collection<KeyValue<byte[], byte[]>> records);

    /** Is never called. */
    @Override
    default void restore(byte[] key, byte @Nullable [] value) {
        throw new UnsupportedOperationException("This callback takes batches. Call restoreAll.");
    }
}
