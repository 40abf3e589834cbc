package dev.millrace.streams.state;

import java.io.Closeable;
import org.jspecify.annotations.Nullable;

/** One key's windows, each as its start and its value. */
public interface WindowStoreIterator<V extends @Nullable Object> extends KeyValueIterator<Long, V>, Closeable {
    @Override void close();
}
