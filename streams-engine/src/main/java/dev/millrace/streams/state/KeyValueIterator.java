package dev.millrace.streams.state;

import dev.millrace.streams.KeyValue;
import java.io.Closeable;
import java.util.Iterator;

/** Walks a store's entries. Close it when done. */
public interface KeyValueIterator<K, V> extends Iterator<KeyValue<K, V>>, Closeable {
    @Override
    void close();

    /** The key that {@link #next} would give, without moving on. */
    K peekNextKey();
}
