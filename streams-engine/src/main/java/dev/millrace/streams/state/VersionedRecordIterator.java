package dev.millrace.streams.state;

import java.io.Closeable;
import java.util.Iterator;

/** One key's versions. Close it when done. */
public interface VersionedRecordIterator<V> extends Iterator<VersionedRecord<V>>, Closeable {
    @Override
    void close();
}
