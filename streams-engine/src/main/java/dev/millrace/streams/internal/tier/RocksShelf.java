package dev.millrace.streams.internal.tier;

import java.nio.ByteBuffer;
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
    private static final byte[] CHECKPOINT = {0};
    private static final byte[] PENDING = {1};

    private static final byte[] EMPTY = {};

    private final RocksDisk disk;
    private final String name;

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
        disk.drop(name);
    }

    @Override
    public byte @Nullable [] checkpoint() {
        return exists() ? disk.call(name, (db, family) -> db.get(family, CHECKPOINT)) : null;
    }

    /** The entries go into a sorted file that RocksDB adopts, which is several times faster than its write buffer. */
    @Override
    public void write(Frozen frozen, byte[] note) {
        disk.call(name, (db, family) -> {
            String file = disk.freshFile();
            try (EnvOptions files = new EnvOptions();
                    Options options = disk.optionsOf(name);
                    SstFileWriter writer = new SstFileWriter(files, options);
                    IngestExternalFileOptions adoption =
                            new IngestExternalFileOptions().setMoveFiles(true).setWriteGlobalSeqno(false)) {
                writer.open(file);
                writer.put(CHECKPOINT, note);
                frozen.drain(new Encoder(frozen.arena, writer::put, writer::delete));
                writer.finish();
                db.ingestExternalFile(family, List.of(file), adoption);
            }
            if (frozen.floor > clearedBelow) {
                // If a crash loses this, the next checkpoint repeats it.
                db.deleteRange(family, disk.rocks().unlogged, Range.after(PENDING), diskKey(frozen.floor, EMPTY));
                clearedBelow = frozen.floor;
            }
            return file;
        });
    }

    @Override
    public void writePending(Frozen frozen, byte[] note, long number) {
        WriteOptions options = disk.rocks().synced;
        disk.call(name, (db, family) -> {
            try (WriteBatch batch = new WriteBatch()) {
                frozen.drain(new Encoder(
                        frozen.arena, (key, value) -> batch.put(family, key, value), key -> batch.delete(family, key)));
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
        if (!exists()) {
            return;
        }
        WriteOptions options = disk.rocks().logged;
        disk.call(name, (db, family) -> {
            byte[] pending = db.get(family, PENDING);
            if (pending == null) {
                return false;
            }
            if (!succeeded.test(ByteBuffer.wrap(pending).getLong())) {
                db.delete(family, disk.rocks().synced, PENDING);
                return false;
            }
            try (WriteBatch batch = new WriteBatch(Arrays.copyOfRange(pending, Long.BYTES, pending.length))) {
                db.write(options, batch);
                return true;
            }
        });
    }

    @Override
    public @Nullable Stored get(long segment, byte[] key) {
        byte[] value = disk.call(name, (db, family) -> db.get(family, diskKey(segment, key)));
        return value == null ? null : stored(key, value);
    }

    @Override
    public List<Stored> page(Page wanted) {
        long segment = wanted.segment();
        byte[] high = wanted.high();
        boolean reverse = wanted.reverse();
        return disk.call(name, (db, family) -> {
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
                while (rows.isValid() && page.size() < wanted.limit()) {
                    byte[] key = rows.key();
                    page.add(stored(Arrays.copyOfRange(key, Long.BYTES, key.length), rows.value()));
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
    }

    @Override
    public List<Long> segments() {
        if (!exists()) {
            return List.of();
        }
        return disk.call(name, (db, family) -> {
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
    }

    /** Less the checkpoint's note. */
    @Override
    public long approximateSize() {
        return exists()
                ? disk.call(name, (db, family) -> db.getLongProperty(family, "rocksdb.estimate-num-keys")) - 1
                : 0;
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

    /** Hands entries to RocksDB through direct buffers, which JNI reads without a copy. */
    private static final class Encoder implements Frozen.Visitor<RocksDBException> {
        private final Arena arena;
        private final Put put;
        private final Delete delete;
        private ByteBuffer key = ByteBuffer.allocateDirect(256);
        private ByteBuffer value = ByteBuffer.allocateDirect(1024);

        Encoder(Arena arena, Put put, Delete delete) {
            this.arena = arena;
            this.put = put;
            this.delete = delete;
        }

        @Override
        public void visit(long segment, int entry) throws RocksDBException {
            if (arena.valueLength(entry) < 0) {
                delete.delete(diskKey(segment, arena.key(entry)));
                return;
            }
            key = emptied(key, arena.keyLength(entry)).putLong(segment ^ Long.MIN_VALUE);
            arena.putKey(entry, key);
            value = emptied(value, arena.valueLength(entry)).putLong(arena.timestamp(entry));
            arena.putValue(entry, value);
            put.put(key.flip(), value.flip());
        }

        private static ByteBuffer emptied(ByteBuffer buffer, int length) {
            return buffer.capacity() >= Long.BYTES + length
                    ? buffer.clear()
                    : ByteBuffer.allocateDirect(Long.BYTES + length + length / 2);
        }
    }
}
