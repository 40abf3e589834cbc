package dev.millrace.streams.internal.state;

import dev.millrace.streams.processor.StateStore;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The reads of a window store that {@link Table} lacks, and the write of a join's side. No read moves the store's clock. */
public final class WindowTable<K, V> extends TimedTable<K, V> {
    public WindowTable(StateStore store) {
        super(store);
    }

    /** The key's window, or null if it is absent or has expired. */
    public @Nullable Found<V> get(byte[] key, long start) {
        return lookUp(key, start, 0, contents.entries.oldestShown());
    }

    /** The key's windows that start between the times, both included, by start and then by arrival. */
    public List<Found<V>> fetch(byte[] key, long fromStart, long toStart) {
        return list(key, Span.between(Math.max(fromStart, contents.entries.oldestShown()), toStart));
    }

    /** As {@link #fetch}, with the windows that have only just expired, from which a sliding window may still be made. */
    public List<Found<V>> fetchKept(byte[] key, long fromStart, long toStart) {
        return list(key, Span.between(Math.max(fromStart, timeline.oldestKept()), toStart));
    }

    /** Adds a value to a store with duplicates, unless it is null or has expired, and says whether it did. */
    public boolean add(byte[] key, long time, @Nullable V value, Headers headers) {
        byte[] bytes = contents.coding.valueBytes(value);
        if (bytes == null || !timeline.admit(time)) {
            return false;
        }
        contents.put(timeline.cellOf(key, time, timeline.nextSequence()), bytes, time, headers);
        return true;
    }
}
