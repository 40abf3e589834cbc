package dev.millrace.streams.internal.operator;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.internal.tier.Agenda;
import dev.millrace.streams.state.KeyValueIterator;
import dev.millrace.streams.state.KeyValueStore;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The store of an operator that holds records back. Its keys and values are the operator's own bytes. The operator keeps
 * the order in which they are due in an agenda, so that the store is never scanned as a queue.
 */
final class Buffer {
    private final Table<byte[], byte[]> table;

    Buffer(OperatorContext<?, ?> context, String store) {
        this.table = new Table<>(context.getStateStore(store));
    }

    /** An empty agenda, for keys that start with a time, so that their bytes' order is that of time. */
    Agenda agenda() {
        return table.agenda();
    }

    /** Takes the first key off an agenda if its time is no later than this, and gives it; or else null. */
    static byte @Nullable [] takeDue(Agenda agenda, int timeAt, long latest) {
        byte[] first = agenda.first();
        if (first == null || ByteBuffer.wrap(first).getLong(timeAt) > latest) {
            return null;
        }
        agenda.remove(first);
        return first;
    }

    /** Shows what a restore has left in the store. */
    static void forEach(OperatorContext<?, ?> context, String store, BiConsumer<byte[], byte[]> action) {
        try (KeyValueIterator<byte[], byte[]> rows =
                context.<KeyValueStore<byte[], byte[]>>getStateStore(store).all()) {
            rows.forEachRemaining(row -> action.accept(row.key, row.value));
        }
    }

    Table<byte[], byte[]>.Row row(byte[] key) {
        return table.row(key);
    }

    /** Deletes a row and gives its value, or null if it had none. */
    byte @Nullable [] take(byte[] key, long timestamp) {
        Table<byte[], byte[]>.Row row = table.row(key);
        byte[] value = row.value();
        if (value != null) {
            row.set(null, timestamp, timestamp, InFlight.NO_HEADERS);
        }
        return value;
    }
}
