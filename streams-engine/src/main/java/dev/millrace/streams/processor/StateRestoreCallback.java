package dev.millrace.streams.processor;

import org.jspecify.annotations.Nullable;

/** Takes a changelog's records, oldest first. */
@FunctionalInterface
public interface StateRestoreCallback {
    /** Applies one record. A null value deletes. */
    void restore(byte[] key, byte @Nullable [] value);
}
