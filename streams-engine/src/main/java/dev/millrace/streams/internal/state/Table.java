package dev.millrace.streams.internal.state;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.Step;
import org.apache.kafka.common.header.Headers;

/** A key-value store as the DSL's operators use it. {@link Tables} gives each operator its own. */
public interface Table<K, V> {
    /** Finds the key on behalf of a record with this timestamp and these headers. */
    Row<V> row(K key, long timestamp, Headers headers);

    /** Sends every change of the store to the step, a processor's writes too if the store is cached. */
    void emitTo(Step<K, Change<V>> downstream, boolean withOldValues);
}
