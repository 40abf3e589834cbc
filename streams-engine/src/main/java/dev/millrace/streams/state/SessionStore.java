package dev.millrace.streams.state;

import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.processor.StateStore;
import org.jspecify.annotations.Nullable;

/** An aggregate for each key and session. A session expires once the highest end is a retention period past its own. */
public interface SessionStore<K, AGG> extends StateStore, ReadOnlySessionStore<K, AGG> {
    /** The sessions of all keys that end between the two times, both included. */
    default KeyValueIterator<Windowed<K>, AGG> findSessions(long earliestSessionEndTime, long latestSessionEndTime) {
        throw new UnsupportedOperationException("This store cannot find sessions by their ends.");
    }

    /** Deletes a session. */
    void remove(Windowed<K> sessionKey);

    /** Sets a session's aggregate. Null deletes it. */
    void put(Windowed<K> sessionKey, @Nullable AGG aggregate);
}
