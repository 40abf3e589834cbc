package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.processor.StateStore;
import org.jspecify.annotations.Nullable;

/** What the operations below a table ask of it. They are declared later, so its operator reads this when it is wired. */
public final class TableOptions {
    /** Null while the table has none. */
    public @Nullable String store;

    public boolean sendsOldValues;

    /** Whether a view of a versioned table counts as plain, so that every update of it is the newest. */
    public boolean forgetsVersions;

    /** Whether a windowed table emits only its closed windows. */
    public boolean emitsOnClose;

    /** Whether the store is cached, unless the settings turn all caches off. */
    public boolean cached;

    /** Opens the table's store, and makes it emit its updates to the node's children. */
    <K, V> Table<K, V> open(OperatorContext<?, Change<V>> context) {
        Table<K, V> table = new Table<>(storeIn(context));
        if (!emitsOnClose) {
            table.emitTo(context.downstream(), sendsOldValues);
            table.expireThrough(context);
        }
        return table;
    }

    /** Whether a view's update that follows from this change is out of order. */
    boolean outOfOrder(Change<?> above) {
        return above.outOfOrder() && !forgetsVersions;
    }

    StateStore storeIn(OperatorContext<?, ?> context) {
        return context.getStateStore(requireNonNull(store));
    }
}
