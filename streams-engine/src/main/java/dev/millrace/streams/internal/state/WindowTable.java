package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.kstream.Windowed;
import org.apache.kafka.common.header.Headers;

/** A window store as the DSL's operators use it. {@link Tables} gives each operator its own. */
public interface WindowTable<K, V> {
    /** Chooses the key for the next calls of {@link #row}, so that it is serialized once for all its windows. */
    void select(K key, long timestamp, Headers headers);

    Row<V> row(long windowStart);

    /** As {@link Table#emitTo}. Each key's window is a time window of the store's size. */
    void emitTo(Step<Windowed<K>, Change<V>> downstream, boolean withOldValues);
}
