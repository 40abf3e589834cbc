package dev.millrace.streams.state;

import dev.millrace.streams.KeyValue;
import java.io.Closeable;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of a scan. Close it when done. It does not support {@code remove}. */
public interface KeyValueIterator<K extends @Nullable Object, V extends @Nullable Object> extends Iterator<KeyValue<K, V>>, Closeable {
    @Override void close();

    /** The key that {@link #next} would return, without moving on. */
    K peekNextKey();
}
