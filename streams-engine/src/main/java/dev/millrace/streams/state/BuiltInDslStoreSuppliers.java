package dev.millrace.streams.state;

import dev.millrace.streams.DslStoreFormat;

/** The two choices of DSL stores that come with the engine. */
public class BuiltInDslStoreSuppliers {
    /** Persistent stores, the default. */
    public static final DslStoreSuppliers ROCKS_DB = new RocksDBDslStoreSuppliers();

    /** Stores that never touch the disk. */
    public static final DslStoreSuppliers IN_MEMORY = new InMemoryDslStoreSuppliers();

    /** Supplies stores that live in memory and spill to RocksDB. */
    public static class RocksDBDslStoreSuppliers implements DslStoreSuppliers {
        @Override public KeyValueBytesStoreSupplier keyValueStore(DslKeyValueParams params) {
            return switch (params.dslStoreFormat()) {
                case PLAIN -> Stores.persistentKeyValueStore(params.name());
                case TIMESTAMPED -> Stores.persistentTimestampedKeyValueStore(params.name());
                case HEADERS -> Stores.persistentTimestampedKeyValueStoreWithHeaders(params.name());
            };
        }

        @Override public WindowBytesStoreSupplier windowStore(DslWindowParams params) {
            return Stores.windows(params.name(), true, params.dslStoreFormat(), params.retentionPeriod(), params.windowSize(), params.retainDuplicates());
        }

        @Override public SessionBytesStoreSupplier sessionStore(DslSessionParams params) {
            return params.storeFormat() == DslStoreFormat.HEADERS ? Stores.persistentSessionStoreWithHeaders(params.name(), params.retentionPeriod()) : Stores.persistentSessionStore(params.name(), params.retentionPeriod());
        }
    }

    /** Supplies stores that live in memory alone. */
    public static class InMemoryDslStoreSuppliers implements DslStoreSuppliers {
        @Override public KeyValueBytesStoreSupplier keyValueStore(DslKeyValueParams params) { return Stores.inMemoryKeyValueStore(params.name()); }

        @Override public WindowBytesStoreSupplier windowStore(DslWindowParams params) { return Stores.inMemoryWindowStore(params.name(), params.retentionPeriod(), params.windowSize(), params.retainDuplicates()); }

        @Override public SessionBytesStoreSupplier sessionStore(DslSessionParams params) { return Stores.inMemorySessionStore(params.name(), params.retentionPeriod()); }
    }
}
