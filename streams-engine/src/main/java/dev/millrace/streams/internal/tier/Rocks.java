package dev.millrace.streams.internal.tier;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.ProcessorStateException;
import java.lang.management.ManagementFactory;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;

/** What all RocksDB instances of the process share: the native library, the memory budget and the options. */
final class Rocks {
    private static final long MIB = 1 << 20;
    private static volatile @Nullable Rocks shared;
    private static @Nullable ProcessorStateException failure;

    final DBOptions database;
    final ColumnFamilyOptions family;
    final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    final WriteOptions logged = new WriteOptions();
    final WriteOptions synced = new WriteOptions().setSync(true);

    final long budget;
    private final Cache cache;
    private final BloomFilter filter = new BloomFilter(10);

    private Rocks(long budget) {
        this.budget = budget;
        cache = new LRUCache(budget);
        database = new DBOptions()
                .setCreateIfMissing(true)
                // Stalls stay off: with several databases they can block a writer for good.
                .setWriteBufferManager(new WriteBufferManager(budget / 2, cache, false))
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2)
                .setMaxLogFileSize(4 * MIB)
                .setStatsDumpPeriodSec(0)
                .setMaxTotalWalSize(64 * MIB)
                .setMaxFileOpeningThreads(1);
        family = new ColumnFamilyOptions()
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setMaxWriteBufferNumber(4)
                .setTableFormatConfig(newTableConfig());
    }

    static Optional<Rocks> loaded() {
        return Optional.ofNullable(shared);
    }

    /** Write buffers are charged to the cache, so this is both. */
    long usedBytes() {
        return cache.getUsage();
    }

    BlockBasedTableConfig newTableConfig() {
        return new BlockBasedTableConfig()
                .setFormatVersion(5)
                .setBlockCache(cache)
                .setFilterPolicy(filter)
                .setCacheIndexAndFilterBlocks(true)
                .setPinL0FilterAndIndexBlocksInCache(true);
    }

    /** The first caller's budget holds for the process. Null derives one from the memory that the heap leaves. */
    @SuppressWarnings("StaticAssignmentOfThrowable")
    static synchronized Rocks get(@Nullable Long budget) {
        if (shared == null && failure == null) {
            try {
                RocksDB.loadLibrary();
                shared = new Rocks(budget != null ? budget : defaultBudget());
            } catch (RuntimeException | LinkageError e) {
                // The loader answers later calls with a misleading timeout, so the first failure is kept.
                failure = new ProcessorStateException(
                        "Cannot load RocksDB's native library: " + e.getMessage()
                                + ". Point ROCKSDB_SHAREDLIB_DIR at a writable directory that is not mounted noexec.",
                        e);
            }
        }
        if (shared == null) {
            throw requireNonNull(failure);
        }
        return shared;
    }

    private static long defaultBudget() {
        long total = ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                .getTotalMemorySize();
        return Math.max(
                32 * MIB, Math.min(1024 * MIB, (total - Runtime.getRuntime().maxMemory()) / 4));
    }
}
