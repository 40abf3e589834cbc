package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.state.Table;
import org.jspecify.annotations.Nullable;

/** What the operations below a table ask of it. They are declared later, so its operator reads this when it is wired. */
public final class TableOptions {
    /** Null while the table has none. */
    public @Nullable String store;

    public boolean sendsOldValues;

    /** Opens the table's store, and makes it emit to the node's children. */
    <K extends @Nullable Object, V extends @Nullable Object> Table<K, V> open(OperatorContext<?, Change<V>> context) {
        Table<K, V> table = new Table<>(context.getStateStore(requireNonNull(store)));
        table.emitTo(context.downstream(), sendsOldValues);
        return table;
    }
}
