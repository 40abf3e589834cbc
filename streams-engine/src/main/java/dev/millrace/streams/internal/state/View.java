package dev.millrace.streams.internal.state;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.tier.Stored;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.processor.StateStoreContext;
import dev.millrace.streams.state.ValueAndTimestamp;
import org.jspecify.annotations.Nullable;

/** What the typed views of a store share. A timestamped view wraps each value, and a plain one takes the record's time. */
abstract class View<V> implements StateStore {
    final Storage storage;
    private @Nullable Contents contents;

    View(Storage storage) {
        this.storage = storage;
    }

    boolean isTimestamped() {
        return false;
    }

    final void open(Contents opened) {
        contents = opened;
    }

    final Contents contents() {
        if (contents == null) {
            throw new InvalidStateStoreException(
                    "The store \"%s\" is not open. Add its builder to a topology, and ask a processor's context for it."
                            .formatted(name()));
        }
        return contents;
    }

    @SuppressWarnings("unchecked")
    final @Nullable V valueOf(@Nullable Stored stored) {
        if (stored == null) {
            return null;
        }
        Object value = contents().value(stored.value());
        return (V) (isTimestamped() ? ValueAndTimestamp.make(value, stored.timestamp()) : value);
    }

    final void write(long segment, byte[] key, @Nullable V given) {
        Contents store = contents();
        InFlight record = store.host.inFlight();
        Object value = given;
        long timestamp = record.timestamp;
        if (isTimestamped() && given instanceof ValueAndTimestamp<?> pair) {
            value = pair.value();
            timestamp = pair.timestamp();
        }
        store.put(segment, key, store.valueBytes(value), timestamp, record.headers);
    }

    @Override
    public final String name() {
        return storage.name();
    }

    @Override
    public final boolean persistent() {
        return storage.persistent();
    }

    @Override
    public final boolean isOpen() {
        return contents != null && contents.tier.isOpen();
    }

    @Override
    public final void init(StateStoreContext context, StateStore root) {
        throw tasksJob("opens");
    }

    @Override
    public final void close() {
        throw tasksJob("closes");
    }

    private UnsupportedOperationException tasksJob(String verb) {
        return new UnsupportedOperationException(
                "Its task %s the store \"%s\". Remove the call.".formatted(verb, name()));
    }
}
