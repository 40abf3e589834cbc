package dev.millrace.streams.internal.tier;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.state.RocksDBConfigSetter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.AbstractComparator;
import org.rocksdb.BuiltinComparator;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.DBOptions;
import org.rocksdb.Options;

/** A task's RocksDB options: the shared defaults, with what the user's setter makes of them for each store. */
final class Tuning implements AutoCloseable {
    private final Supplier<Rocks> rocks;
    private final Map<String, ColumnFamilyOptions> families = new HashMap<>();
    private final List<Runnable> closers = new ArrayList<>();
    private @Nullable DBOptions database;

    Tuning(Supplier<Rocks> rocks) {
        this.rocks = rocks;
    }

    /** Lets the setter change one store's options. The first store's also hold for the database. */
    void apply(RocksDBConfigSetter setter, String store, String family, Map<String, Object> configs) {
        Options options = new Guarded(rocks.get(), store);
        closers.add(options::close);
        options.setTableFormatConfig(rocks.get().newTableConfig());
        setter.setConfig(store, options, configs);
        closers.add(() -> setter.close(store, options));
        ColumnFamilyOptions own = new ColumnFamilyOptions(options);
        closers.add(own::close);
        families.put(family, own);
        if (database == null) {
            database = new DBOptions(options)
                    .setCreateIfMissing(true)
                    .setCreateMissingColumnFamilies(true)
                    .setErrorIfExists(false);
            closers.add(database::close);
        }
    }

    DBOptions database() {
        return database != null ? database : rocks.get().database;
    }

    ColumnFamilyOptions family(String name) {
        return families.getOrDefault(name, rocks.get().family);
    }

    /** The database must have closed. */
    @Override
    public void close() {
        while (!closers.isEmpty()) {
            Utils.closeQuietly(closers.remove(closers.size() - 1)::run, "RocksDB's options");
        }
    }

    /** Refuses what would change a result. */
    private static final class Guarded extends Options {
        private final String store;

        Guarded(Rocks rocks, String store) {
            super(rocks.database, rocks.family);
            this.store = store;
        }

        @Override
        public Options setComparator(BuiltinComparator comparator) {
            if (comparator != BuiltinComparator.BYTEWISE_COMPARATOR) {
                throw refusal("a comparator");
            }
            return this;
        }

        @Override
        public Options setComparator(AbstractComparator comparator) {
            throw refusal("a comparator");
        }

        @Override
        public Options setWalDir(String directory) {
            throw refusal("a log directory, which all tasks would share");
        }

        private ProcessorStateException refusal(String what) {
            return new ProcessorStateException(
                    "The RocksDBConfigSetter gives the store \"%s\" %s. Remove that call.".formatted(store, what));
        }
    }
}
