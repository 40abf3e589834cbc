package dev.millrace.streams.state;

import dev.millrace.streams.processor.api.ReadOnlyRecord;
import java.io.Closeable;
import java.util.Iterator;

/** The rows of a scan, with their timestamps and headers. Close it when done. */
public interface ReadOnlyRecordIterator<K, V> extends Iterator<ReadOnlyRecord<K, V>>, Closeable {
    @Override
    void close();
}
