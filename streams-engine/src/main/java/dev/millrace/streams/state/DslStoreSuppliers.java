package dev.millrace.streams.state;

import java.util.Map;
import org.apache.kafka.common.Configurable;

/** Chooses the storage of the stores that the DSL makes. Name one in {@code dsl.store.suppliers.class}. */
public interface DslStoreSuppliers extends Configurable {
    @Override
    default void configure(Map<String, ?> configs) {}

    /** The storage of a table. */
    KeyValueBytesStoreSupplier keyValueStore(DslKeyValueParams params);

    /** The storage of a windowed table. */
    WindowBytesStoreSupplier windowStore(DslWindowParams params);

    /** The storage of a table of sessions. */
    SessionBytesStoreSupplier sessionStore(DslSessionParams params);
}
