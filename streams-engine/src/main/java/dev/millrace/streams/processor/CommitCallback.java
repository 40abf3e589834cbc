package dev.millrace.streams.processor;

import java.io.IOException;

/** Runs after a store is committed. */
@FunctionalInterface
public interface CommitCallback {
    /** Saves whatever the store keeps beside its data. */
    void onCommit() throws IOException;
}
