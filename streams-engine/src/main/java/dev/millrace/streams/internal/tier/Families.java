package dev.millrace.streams.internal.tier;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.DBOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteBatch;
import org.rocksdb.WriteOptions;

/**
 * An open database and its column families. Creating or dropping any number of them rewrites the options of all, so both
 * are put off and done in bulk. A family counts only while it has a note, which makes deleting that a durable wipe.
 */
final class Families implements AutoCloseable {
    final RocksDB database;
    private final Tuning tuning;
    private final Map<String, ColumnFamilyHandle> handles = new HashMap<>();
    private final Map<String, ColumnFamilyHandle> filled = new HashMap<>();
    private final Set<String> wiped = new HashSet<>();

    /** A new database is made with the wanted families. */
    Families(Path path, Set<String> wanted, Tuning tuning) throws RocksDBException {
        this.tuning = tuning;
        // This loads the library.
        DBOptions options = tuning.database();
        List<String> names = namesIn(path, wanted);
        List<ColumnFamilyHandle> opened = new ArrayList<>();
        this.database = RocksDB.open(options, path.toString(), descriptors(names), opened);
        register(names, opened);
        try {
            for (String name : names) {
                classify(name, handle(name));
            }
        } catch (RocksDBException e) {
            close();
            throw e;
        }
    }

    List<String> filled() {
        return List.copyOf(filled.keySet());
    }

    @Nullable
    ColumnFamilyHandle ifFilled(String name) {
        return filled.get(name);
    }

    /** The family for a write. If it is missing, all the wanted ones that are missing are created. */
    ColumnFamilyHandle toFill(String name, Set<String> wanted) throws RocksDBException {
        dropWiped();
        if (!handles.containsKey(name)) {
            List<String> missing =
                    wanted.stream().filter(other -> !handles.containsKey(other)).toList();
            register(missing, database.createColumnFamilies(descriptors(missing)));
        }
        return filled.computeIfAbsent(name, this::handle);
    }

    void wipe(String name, WriteOptions synced) throws RocksDBException {
        ColumnFamilyHandle family = filled.remove(name);
        if (family != null) {
            wiped.add(name);
            try (WriteBatch notes = new WriteBatch()) {
                notes.delete(family, RocksShelf.CHECKPOINT);
                notes.delete(family, RocksShelf.PENDING);
                database.write(synced, notes);
            }
        }
    }

    void dropWiped() throws RocksDBException {
        if (!wiped.isEmpty()) {
            List<ColumnFamilyHandle> dropped = wiped.stream().map(this::handle).toList();
            database.dropColumnFamilies(dropped);
            dropped.forEach(ColumnFamilyHandle::close);
            handles.keySet().removeAll(wiped);
            wiped.clear();
        }
    }

    @Override
    public void close() {
        handles.values().forEach(ColumnFamilyHandle::close);
        database.close();
    }

    private void classify(String name, ColumnFamilyHandle family) throws RocksDBException {
        if (database.get(family, RocksShelf.CHECKPOINT) != null || database.get(family, RocksShelf.PENDING) != null) {
            filled.put(name, family);
            return;
        }
        try (RocksIterator rows = database.newIterator(family)) {
            rows.seekToFirst();
            rows.status();
            if (rows.isValid()) {
                wiped.add(name);
            }
        }
    }

    private ColumnFamilyHandle handle(String name) {
        return requireNonNull(handles.get(name));
    }

    private void register(List<String> names, List<ColumnFamilyHandle> opened) {
        for (int i = 0; i < names.size(); i++) {
            handles.put(names.get(i), opened.get(i));
        }
    }

    private List<ColumnFamilyDescriptor> descriptors(List<String> names) {
        return names.stream()
                .map(name -> new ColumnFamilyDescriptor(name.getBytes(UTF_8), tuning.family(name)))
                .toList();
    }

    private static List<String> namesIn(Path path, Set<String> wanted) throws RocksDBException {
        List<byte[]> listed = List.of();
        if (Files.exists(path.resolve("CURRENT"))) {
            try (Options options = new Options()) {
                listed = RocksDB.listColumnFamilies(options, path.toString());
            }
        }
        return listed.isEmpty()
                ? Stream.concat(Stream.of(new String(RocksDB.DEFAULT_COLUMN_FAMILY, UTF_8)), wanted.stream())
                        .toList()
                : listed.stream().map(name -> new String(name, UTF_8)).toList();
    }
}
