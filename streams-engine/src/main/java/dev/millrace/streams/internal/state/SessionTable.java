package dev.millrace.streams.internal.state;

import java.util.List;

/** A session store as the DSL's operators use it. {@link Tables} gives each operator its own. */
public interface SessionTable<K, V> extends WindowedTable<K, V> {
    /**
     * The selected key's session with exactly these bounds. Changes are emitted with the session's end as their
     * timestamp, whatever {@link Row#set} is given; with the record's headers if the store is cached, else with none.
     */
    Row<V> row(long start, long end);

    /** The selected key's sessions that end no earlier than the first time and start no later than the second, by end. */
    List<Found<V>> find(long earliestEnd, long latestStart);
}
