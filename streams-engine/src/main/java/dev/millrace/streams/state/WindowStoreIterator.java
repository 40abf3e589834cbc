package dev.millrace.streams.state;

import java.io.Closeable;

/** Walks one key's windows, each under its start time. */
public interface WindowStoreIterator<V> extends KeyValueIterator<Long, V>, Closeable {
    @Override
    void close();
}
