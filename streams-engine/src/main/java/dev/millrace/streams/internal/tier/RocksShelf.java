package dev.millrace.streams.internal.tier;

import static java.util.Objects.requireNonNullElse;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.EnvOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.Options;
import org.rocksdb.ReadOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.Slice;
import org.rocksdb.SstFileWriter;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * One store's column family. A key is the segment's id, with its sign flipped, and then the store's key; a value is the
 * timestamp and then the store's value. Two one-byte keys, which sort before all others, hold the store's notes.
 */
final class RocksShelf implements Shelf {
    static final byte[] CHECKPOINT = {0};
    static final byte[] PENDING = {1};

    private static final byte[] EMPTY = {};
    private static final ByteBuffer NO_BUFFER = ByteBuffer.allocateDirect(1);
    private static final int LARGEST_BUFFER = 16 << 10;

    private final RocksDisk disk;
    private final String name;

    private ByteBuffer keyBuffer = NO_BUFFER;
    private ByteBuffer valueBuffer = NO_BUFFER.duplicate();
    private long clearedBelow = Long.MIN_VALUE;

    RocksShelf(RocksDisk disk, String name) {
        this.disk = disk;
        this.name = name;
    }

    @Override
    public boolean exists() {
        return disk.has(name);
    }

    @Override
    public void wipe() {
        disk.wipe(name);
    }

    @Override
    public void requireUsable() {
        disk.rocks();
    }

    @Override
    public byte @Nullable [] checkpoint() {
        return disk.read(name, (db, family) -> db.get(family, CHECKPOINT));
    }

    /** The entries go into a sorted file that RocksDB adopts, which is several times faster than its write buffer. */
    @Override
    public void write(Frozen frozen, byte[] note) {
        disk.write(name, (db, family) -> {
            Path file = disk.taskDirectory.resolve("incoming");
            // What a crash left there may be a link to a live file.
            Files.deleteIfExists(file);
            try (EnvOptions files = new EnvOptions();
                    Options options = disk.optionsOf(name);
                    SstFileWriter writer = new SstFileWriter(files, options);
                    IngestExternalFileOptions adoption =
                            new IngestExternalFileOptions().setMoveFiles(true).setWriteGlobalSeqno(false)) {
                writer.open(file.toString());
                writer.put(CHECKPOINT, note);
                frozen.drain(new Encoder(writer::put, writer::delete));
                writer.finish();
                db.ingestExternalFile(family, List.of(file.toString()), adoption);
            } finally {
                Files.deleteIfExists(file);
            }
            if (frozen.floor() > clearedBelow) {
                // If a crash loses this, the next checkpoint repeats it.
                db.deleteRange(family, disk.rocks().unlogged, Range.after(PENDING), diskKey(frozen.floor(), EMPTY));
                clearedBelow = frozen.floor();
            }
            return file;
        });
    }

    @Override
    public void writePending(Frozen frozen, byte[] note, long number) {
        WriteOptions options = disk.rocks().synced;
        disk.write(name, (db, family) -> {
            try (WriteBatch batch = new WriteBatch()) {
                frozen.drain(
                        new Encoder((key, value) -> batch.put(family, key, value), key -> batch.delete(family, key)));
                batch.put(family, CHECKPOINT, note);
                batch.delete(family, PENDING);
                byte[] data = batch.data();
                db.put(
                        family,
                        options,
                        PENDING,
                        ByteBuffer.allocate(Long.BYTES + data.length)
                                .putLong(number)
                                .put(data)
                                .array());
                return batch;
            }
        });
    }

    @Override
    public void resolvePending(LongPredicate succeeded) {
        disk.read(name, (db, family) -> {
            byte[] pending = db.get(family, PENDING);
            if (pending == null) {
                return false;
            }
            if (!succeeded.test(ByteBuffer.wrap(pending).getLong())) {
                db.delete(family, disk.rocks().synced, PENDING);
                return false;
            }
            try (WriteBatch batch = new WriteBatch(Arrays.copyOfRange(pending, Long.BYTES, pending.length))) {
                db.write(disk.rocks().logged, batch);
                return true;
            }
        });
    }

    /** The call that takes arrays reports an absent key by a native exception, which costs more than the look-up. */
    @Override
    public synchronized @Nullable Stored get(long segment, byte[] key) {
        if (keyBuffer.capacity() < Long.BYTES + key.length) {
            keyBuffer = ByteBuffer.allocateDirect(2 * (Long.BYTES + key.length));
        }
        return disk.read(name, (db, family) -> {
            keyBuffer.clear().putLong(segment ^ Long.MIN_VALUE).put(key).flip();
            int length = db.get(family, disk.rocks().reads, keyBuffer, valueBuffer.clear());
            if (length == RocksDB.NOT_FOUND) {
                return null;
            } else if (length <= valueBuffer.capacity()) {
                byte[] value = new byte[length - Long.BYTES];
                valueBuffer.get(Long.BYTES, value);
                return new Stored(key, value, valueBuffer.getLong(0));
            } else if (length <= LARGEST_BUFFER) {
                valueBuffer = ByteBuffer.allocateDirect(Math.min(LARGEST_BUFFER, 2 * length));
            }
            byte[] whole = db.get(family, diskKey(segment, key));
            return whole == null ? null : stored(key, whole);
        });
    }

    @Override
    public List<Stored> page(Page wanted) {
        long segment = wanted.segment();
        byte[] high = wanted.high();
        boolean reverse = wanted.reverse();
        List<Stored> found = disk.read(name, (db, family) -> {
            byte[] end = high != null ? diskKey(segment, high) : diskKey(segment + 1, EMPTY);
            try (Slice lower = new Slice(diskKey(segment, wanted.low()));
                    Slice upper = new Slice(end);
                    ReadOptions bounds = new ReadOptions()
                            .setIterateLowerBound(lower)
                            .setIterateUpperBound(upper)
                            .setTotalOrderSeek(true);
                    RocksIterator rows = db.newIterator(family, bounds)) {
                List<Stored> page = new ArrayList<>();
                if (reverse) {
                    rows.seekToLast();
                } else {
                    rows.seekToFirst();
                }
                for (long bytes = 0; rows.isValid() && !wanted.isFull(page.size(), bytes); ) {
                    byte[] key = rows.key();
                    Stored row = stored(Arrays.copyOfRange(key, Long.BYTES, key.length), rows.value());
                    page.add(row);
                    bytes += row.bytes();
                    if (reverse) {
                        rows.prev();
                    } else {
                        rows.next();
                    }
                }
                rows.status();
                return page;
            }
        });
        return requireNonNullElse(found, List.of());
    }

    @Override
    public List<Long> segments() {
        List<Long> found = disk.read(name, (db, family) -> {
            try (ReadOptions inOrder = new ReadOptions().setTotalOrderSeek(true);
                    RocksIterator rows = db.newIterator(family, inOrder)) {
                List<Long> ids = new ArrayList<>();
                for (rows.seek(Range.after(PENDING));
                        rows.isValid();
                        rows.seek(diskKey(ids.get(ids.size() - 1) + 1, EMPTY))) {
                    ids.add(ByteBuffer.wrap(rows.key()).getLong() ^ Long.MIN_VALUE);
                }
                rows.status();
                return ids;
            }
        });
        return requireNonNullElse(found, List.of());
    }

    /** Less the checkpoint's note. */
    @Override
    public long approximateSize() {
        Long keys = disk.read(name, (db, family) -> db.getLongProperty(family, "rocksdb.estimate-num-keys"));
        return keys == null ? 0 : Math.max(0, keys - 1);
    }

    @Override
    public Path scratchDirectory() {
        return disk.taskDirectory;
    }

    private static byte[] diskKey(long segment, byte[] key) {
        return ByteBuffer.allocate(Long.BYTES + key.length)
                .putLong(segment ^ Long.MIN_VALUE)
                .put(key)
                .array();
    }

    private static Stored stored(byte[] key, byte[] value) {
        return new Stored(
                key,
                Arrays.copyOfRange(value, Long.BYTES, value.length),
                ByteBuffer.wrap(value).getLong());
    }

    private interface Put {
        void put(ByteBuffer key, ByteBuffer value) throws RocksDBException;
    }

    private interface Delete {
        void delete(byte[] key) throws RocksDBException;
    }

    /** Hands entries to RocksDB through a direct buffer, which JNI reads without a copy. */
    private record Encoder(Put put, Delete delete) implements Frozen.Visitor<RocksDBException> {
        /** For a key and a value. They are kept, since only a garbage collection would free them. */
        private static final ThreadLocal<ByteBuffer[]> BUFFERS = ThreadLocal.withInitial(
                () -> new ByteBuffer[] {ByteBuffer.allocateDirect(0), ByteBuffer.allocateDirect(0)});

        @Override
        public void visit(long segment, Arena arena, int entry) throws RocksDBException {
            if (arena.valueLength(entry) < 0) {
                delete.delete(diskKey(segment, arena.key(entry)));
                return;
            }
            ByteBuffer[] buffers = BUFFERS.get();
            ByteBuffer key = emptied(buffers, 0, arena.keyLength(entry)).putLong(segment ^ Long.MIN_VALUE);
            arena.putKey(entry, key);
            ByteBuffer value = emptied(buffers, 1, arena.valueLength(entry)).putLong(arena.timestamp(entry));
            arena.putValue(entry, value);
            put.put(key.flip(), value.flip());
        }

        private static ByteBuffer emptied(ByteBuffer[] buffers, int index, int length) {
            if (buffers[index].capacity() < Long.BYTES + length) {
                buffers[index] = ByteBuffer.allocateDirect(Long.BYTES + length + length / 2);
            }
            return buffers[index].clear();
        }
    }
}
