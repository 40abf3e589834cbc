package dev.millrace.streams.internal.tier;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.ProcessorStateException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.Cache;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.IndexType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.LRUCache;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.WALRecoveryMode;
import org.rocksdb.WriteBufferManager;
import org.rocksdb.WriteOptions;
import org.slf4j.LoggerFactory;

/** What all RocksDB instances of the process share: the native library, the memory budget and the options. */
final class Rocks {
    private static final long MIB = 1 << 20;
    private static final int CACHE_SHARD_BITS = 4;
    private static volatile @Nullable Rocks shared;
    private static @Nullable ProcessorStateException failure;

    final DBOptions database;
    final ColumnFamilyOptions family;
    final ReadOptions reads = new ReadOptions();
    final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
    final WriteOptions logged = new WriteOptions();
    final WriteOptions synced = new WriteOptions().setSync(true);

    final long budget;
    private final Cache cache;
    private final BloomFilter filter = new BloomFilter(10);

    private Rocks(long budget) {
        this.budget = budget;
        // Half is kept for indexes and filters, which every read needs.
        cache = new LRUCache(budget, CACHE_SHARD_BITS, false, 0.5);
        database = new DBOptions()
                .setCreateIfMissing(true)
                .setCreateMissingColumnFamilies(true)
                // Stalls stay off: with several databases they can block a writer for good.
                .setWriteBufferManager(new WriteBufferManager(budget / 2, cache, false))
                .setInfoLogLevel(InfoLogLevel.WARN_LEVEL)
                .setKeepLogFileNum(2)
                .setMaxLogFileSize(4 * MIB)
                .setStatsDumpPeriodSec(0)
                .setMaxTotalWalSize(64 * MIB)
                // By default RocksDB would drop whatever follows a corrupt record, and open.
                .setWalRecoveryMode(WALRecoveryMode.TolerateCorruptedTailRecords)
                .setMaxFileOpeningThreads(1);
        family = new ColumnFamilyOptions()
                .setCompressionType(CompressionType.LZ4_COMPRESSION)
                .setMaxWriteBufferNumber(4)
                .setArenaBlockSize(MIB / 32)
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
                // In parts and not pinned, so that they stay within any budget and a miss reads only a block.
                .setIndexType(IndexType.kTwoLevelIndexSearch)
                .setPartitionFilters(true)
                .setPinTopLevelIndexAndFilter(true);
    }

    /**
     * The first caller's arguments hold for the process.
     *
     * @param budget null derives one from the heap and the memory that it leaves
     * @param fallback where to unpack the library if it cannot run from the temporary directory
     */
    static Rocks get(@Nullable Long budget, Path fallback) {
        Rocks loaded = shared;
        return loaded != null ? loaded : first(budget, fallback);
    }

    @SuppressWarnings("StaticAssignmentOfThrowable")
    private static synchronized Rocks first(@Nullable Long budget, Path fallback) {
        if (shared == null && failure == null) {
            try {
                load(fallback);
                shared = new Rocks(budget != null ? budget : defaultBudget());
            } catch (IOException | RuntimeException | LinkageError e) {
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

    private static void load(Path fallback) throws IOException {
        String chosen = System.getenv("ROCKSDB_SHAREDLIB_DIR");
        try {
            unpackIn(Path.of(chosen != null ? chosen : System.getProperty("java.io.tmpdir")));
        } catch (IOException | RuntimeException | LinkageError first) {
            LoggerFactory.getLogger(Rocks.class)
                    .info("RocksDB's native library is loaded from {}, after {}", fallback, first.toString());
            unpackIn(Files.createDirectories(fallback));
        }
        RocksDB.loadLibrary();
    }

    /** The copy is deleted at once where the system allows that, so that a killed process leaves none behind. */
    private static void unpackIn(Path parent) throws IOException {
        Path directory = Files.createTempDirectory(parent, "rocksdb").toAbsolutePath();
        try {
            NativeLibraryLoader.getInstance().loadLibrary(directory.toString());
        } finally {
            Utils.closeQuietly(() -> Utils.delete(directory.toFile()), "the copy of RocksDB's library");
        }
    }

    /** The system caches the files too, so a small process gains little from more. */
    private static long defaultBudget() {
        long total = ManagementFactory.getPlatformMXBean(com.sun.management.OperatingSystemMXBean.class)
                .getTotalMemorySize();
        long heap = Runtime.getRuntime().maxMemory();
        return Math.max(32 * MIB, Math.min(1024 * MIB, Math.min(heap / 8, (total - heap) / 4)));
    }
}
