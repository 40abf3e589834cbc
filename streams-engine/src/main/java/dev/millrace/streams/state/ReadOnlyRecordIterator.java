package dev.millrace.streams.state;

import dev.millrace.streams.processor.api.ReadOnlyRecord;
import java.io.Closeable;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** The rows of a scan, with their timestamps and headers. Close it when done. */
public interface ReadOnlyRecordIterator<K extends @Nullable Object, V extends @Nullable Object> extends Iterator<ReadOnlyRecord<K, V>>, Closeable {
    @Override void close();
}
