package dev.millrace.streams.internal.tier;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.state.RocksDBConfigSetter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.DBOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.slf4j.LoggerFactory;

/** One task's RocksDB, with a column family for each store. The first write creates it, so short-lived state never pays for it. */
public final class RocksDisk implements Disk {
    private static final String FORMAT = "1";
    private static final String FORMAT_FILE = "format";

    final Path taskDirectory;
    private final Path path;
    private final @Nullable Long budget;
    private final Map<String, ColumnFamilyHandle> families = new HashMap<>();
    private final Tuning tuning = new Tuning(this::rocks);
    private @Nullable RocksDB database;

    /** A call into RocksDB. */
    interface Call<T extends @Nullable Object> {
        T on(RocksDB database, ColumnFamilyHandle family) throws RocksDBException, IOException;
    }

    public RocksDisk(Path taskDirectory, @Nullable Long budget) {
        this.taskDirectory = taskDirectory;
        this.path = taskDirectory.resolve("rocksdb");
        this.budget = budget;
    }

    @Override
    public synchronized void openExisting(boolean replaceable) {
        if (!Files.exists(path)) {
            return;
        }
        try {
            try {
                open();
            } catch (RocksDBException e) {
                if (!replaceable || !isDamage(e)) {
                    throw e;
                }
                LoggerFactory.getLogger(RocksDisk.class)
                        .warn("{} is damaged, and is rebuilt from the changelogs: {}", path, e.getMessage());
                Utils.delete(path.toFile());
            }
        } catch (RocksDBException | IOException e) {
            throw failed(e);
        }
    }

    @Override
    public synchronized void tune(String store, RocksDBConfigSetter setter, Map<String, Object> configs) {
        tuning.apply(setter, store, familyOf(store), configs);
    }

    @Override
    public Shelf shelf(String store) {
        return new RocksShelf(this, familyOf(store));
    }

    @Override
    public synchronized void close() {
        families.values().forEach(ColumnFamilyHandle::close);
        families.clear();
        if (database != null) {
            database.close();
            database = null;
        }
        tuning.close();
    }

    public static long nativeBytes() {
        return Rocks.loaded().map(Rocks::usedBytes).orElse(0L);
    }

    public static long nativeBudget() {
        return Rocks.loaded().map(rocks -> rocks.budget).orElse(0L);
    }

    Rocks rocks() {
        return Rocks.get(budget);
    }

    /** The caller closes them. */
    synchronized Options optionsOf(String family) {
        return new Options(tuning.database(), tuning.family(family));
    }

    /** Where to build a file for RocksDB to adopt, one at a time. What a crash left there may be a link to a live file. */
    String freshFile() throws IOException {
        Path file = taskDirectory.resolve("incoming");
        Files.deleteIfExists(file);
        return file.toString();
    }

    synchronized boolean has(String family) {
        return families.containsKey(family);
    }

    /** Makes the call, first creating the database and the family if need be. */
    <T extends @Nullable Object> T call(String name, Call<T> call) {
        try {
            RocksDB open;
            ColumnFamilyHandle family;
            synchronized (this) {
                open = database == null ? open() : database;
                family = families.get(name);
                if (family == null) {
                    family = open.createColumnFamily(
                            new ColumnFamilyDescriptor(name.getBytes(UTF_8), tuning.family(name)));
                    families.put(name, family);
                }
            }
            return call.on(open, family);
        } catch (RocksDBException | IOException e) {
            throw failed(e);
        }
    }

    synchronized void drop(String name) {
        if (has(name)) {
            call(name, (open, family) -> {
                open.dropColumnFamily(family);
                family.close();
                return families.remove(name, family);
            });
        }
    }

    private RocksDB open() throws RocksDBException, IOException {
        checkFormat();
        DBOptions tuned = tuning.database();
        List<byte[]> names = List.of(RocksDB.DEFAULT_COLUMN_FAMILY);
        if (Files.exists(path.resolve("CURRENT"))) {
            try (Options options = new Options()) {
                List<byte[]> listed = RocksDB.listColumnFamilies(options, path.toString());
                names = listed.isEmpty() ? names : listed;
            }
        }
        List<ColumnFamilyHandle> handles = new ArrayList<>();
        database = RocksDB.open(
                tuned,
                path.toString(),
                names.stream()
                        .map(name -> new ColumnFamilyDescriptor(name, tuning.family(new String(name, UTF_8))))
                        .toList(),
                handles);
        for (int i = 0; i < names.size(); i++) {
            families.put(new String(names.get(i), UTF_8), handles.get(i));
        }
        return database;
    }

    private void checkFormat() throws IOException {
        Path file = Files.createDirectories(taskDirectory).resolve(FORMAT_FILE);
        String found = Files.exists(file) ? Files.readString(file).strip() : "";
        if (found.isEmpty()) {
            Files.writeString(file, FORMAT + "\n");
        } else if (!found.equals(FORMAT)) {
            throw new ProcessorStateException(
                    ("The state in %s has format %s, but this release reads format %s. Run the release"
                                    + " that wrote it, or delete the directory to restore it from the changelogs.")
                            .formatted(taskDirectory, found, FORMAT));
        }
    }

    private ProcessorStateException failed(Exception cause) {
        return new ProcessorStateException(
                ("Cannot use the state in %s: %s. Check the disk's space and rights. If the files are"
                                + " damaged, delete the directory; logged stores are then restored.")
                        .formatted(taskDirectory, cause.getMessage()),
                cause);
    }

    private static String familyOf(String store) {
        return "store:" + store;
    }

    /** Whether files are corrupt or missing, as opposed to locked, forbidden or out of space. */
    private boolean isDamage(RocksDBException failure) {
        Status status = failure.getStatus();
        return (status != null && status.getCode() == Status.Code.Corruption)
                || String.valueOf(failure.getMessage()).contains("No such file")
                || !Files.exists(path.resolve("CURRENT"));
    }
}
