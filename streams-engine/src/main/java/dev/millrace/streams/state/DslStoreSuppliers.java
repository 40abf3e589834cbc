package dev.millrace.streams.state;

import java.util.Map;
import org.apache.kafka.common.Configurable;

/** Chooses the stores of DSL operators that were given no supplier. */
public interface DslStoreSuppliers extends Configurable {
    @Override default void configure(Map<String, ?> configs) {}

    /** The supplier for a table. */
    KeyValueBytesStoreSupplier keyValueStore(DslKeyValueParams params);

    /** The supplier for a windowed aggregation, or for one side of a stream-stream join. */
    WindowBytesStoreSupplier windowStore(DslWindowParams params);

    /** The supplier for a session aggregation. */
    SessionBytesStoreSupplier sessionStore(DslSessionParams params);
}
