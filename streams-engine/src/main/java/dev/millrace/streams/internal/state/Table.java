package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Step;
import org.apache.kafka.common.header.Headers;

/** A key-value or versioned store as the DSL's operators use it. {@link Tables} gives each operator its own. */
public interface Table<K, V> {
    /** Finds the key, or its newest version, on behalf of a record with this timestamp and these headers. */
    Row<V> row(K key, long timestamp, Headers headers);

    /** As {@link #row}, but a versioned table gives the version that was valid at the timestamp. Only for reading. */
    Row<V> rowAsOf(K key, long timestamp, Headers headers);

    boolean isVersioned();

    /** Sends every change of the store to the step, a processor's writes too if the store is cached. */
    void emitTo(Step<K, Change<V>> downstream, boolean withOldValues);
}
