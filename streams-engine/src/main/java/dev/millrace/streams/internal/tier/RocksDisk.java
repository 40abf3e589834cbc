package dev.millrace.streams.internal.tier;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.state.RocksDBConfigSetter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One task's RocksDB, with a column family for each store. The first write creates it, so short-lived state never pays for it. */
public final class RocksDisk implements Disk {
    private static final Logger LOG = LoggerFactory.getLogger(RocksDisk.class);
    private static final String FORMAT = "1";
    private static final String FORMAT_FILE = "format";

    final Path taskDirectory;
    private final Path path;

    /** A file that tells the next opening to delete the database. */
    private final Path damageMark;

    private final @Nullable Long budget;
    private final Tuning tuning = new Tuning(this::rocks);
    private final Set<String> wanted = new HashSet<>();
    private @Nullable Families families;
    private boolean replaceable;
    private volatile @Nullable ProcessorStateException failure;

    /** A call into RocksDB. */
    interface Call<T> {
        @Nullable
        T on(RocksDB database, ColumnFamilyHandle family) throws RocksDBException, IOException;
    }

    public RocksDisk(Path taskDirectory, @Nullable Long budget) {
        this.taskDirectory = taskDirectory;
        this.path = taskDirectory.resolve("rocksdb");
        this.damageMark = taskDirectory.resolve("damaged");
        this.budget = budget;
    }

    @Override
    public synchronized void openExisting(boolean isReplaceable) {
        replaceable = isReplaceable;
        try {
            if (Files.exists(path) && !openUnlessDamaged()) {
                Utils.delete(path.toFile());
            }
            if (Files.exists(damageMark)) {
                Files.delete(damageMark);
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
    public synchronized Shelf shelf(String store) {
        wanted.add(familyOf(store));
        return new RocksShelf(this, familyOf(store));
    }

    @Override
    public synchronized void wipeOthers(Predicate<byte[]> note) {
        if (families == null) {
            return;
        }
        for (String name : families.filled()) {
            byte[] found = wanted.contains(name) ? null : new RocksShelf(this, name).checkpoint();
            if (found != null && note.test(found)) {
                LOG.info("Deleting {} from {}, since the topology no longer has it.", name, path);
                wipe(name);
            }
        }
        try {
            families.dropWiped();
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    @Override
    public void check() {
        ProcessorStateException first = failure;
        if (first != null) {
            throw first;
        }
    }

    @Override
    public synchronized void close() {
        if (families != null) {
            families.close();
            families = null;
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
        return Rocks.get(budget, taskDirectory);
    }

    /** The caller closes them. */
    synchronized Options optionsOf(String family) {
        return new Options(tuning.database(), tuning.family(family));
    }

    synchronized boolean has(String name) {
        return families != null && families.ifFilled(name) != null;
    }

    /** Makes the call, or gives null if the family has not been written. */
    <T> @Nullable T read(String name, Call<T> call) {
        Families open;
        ColumnFamilyHandle family;
        synchronized (this) {
            open = families;
            family = open == null ? null : open.ifFilled(name);
        }
        try {
            return open == null || family == null ? null : call.on(open.database, family);
        } catch (RocksDBException | IOException e) {
            throw failed(e);
        }
    }

    /** Makes the call, first creating the database and the family if need be. The call has to leave a note. */
    void write(String name, Call<?> call) {
        try {
            Families open;
            ColumnFamilyHandle family;
            synchronized (this) {
                open = families == null ? open() : families;
                family = open.toFill(name, wanted);
            }
            call.on(open.database, family);
        } catch (RocksDBException | IOException e) {
            throw failed(e);
        }
    }

    synchronized void wipe(String name) {
        try {
            if (families != null) {
                families.wipe(name, rocks().synced);
            }
        } catch (RocksDBException e) {
            throw failed(e);
        }
    }

    private boolean openUnlessDamaged() throws RocksDBException, IOException {
        checkFormat();
        if (replaceable && Files.exists(damageMark)) {
            LOG.warn("{} was found damaged, and is rebuilt from the changelogs.", path);
            return false;
        }
        try {
            open();
            return true;
        } catch (RocksDBException e) {
            if (!replaceable || !isDamage(e)) {
                throw e;
            }
            LOG.warn("{} is damaged, and is rebuilt from the changelogs: {}", path, e.getMessage());
            return false;
        }
    }

    private Families open() throws RocksDBException, IOException {
        checkFormat();
        families = new Families(path, wanted, tuning);
        return families;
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

    private synchronized ProcessorStateException failed(Exception cause) {
        if (failure == null) {
            failure = replaceable && cause instanceof RocksDBException rocks && isDamage(rocks) && markDamaged(cause)
                    ? new DamagedStateException(
                            "%s is damaged, and is rebuilt from the changelogs: %s".formatted(path, cause.getMessage()),
                            cause)
                    : new ProcessorStateException(
                            ("Cannot use the state in %s: %s. Check the disk's space and rights. If the files are"
                                            + " damaged, delete the directory; logged stores are then restored%s.")
                                    .formatted(
                                            taskDirectory,
                                            cause.getMessage(),
                                            replaceable ? "" : ", and those with logging off start empty"),
                            cause);
        }
        return failure;
    }

    /** Says whether it could. */
    private boolean markDamaged(Exception cause) {
        try {
            Files.write(Files.createDirectories(taskDirectory).resolve(damageMark.getFileName()), new byte[0]);
            return true;
        } catch (IOException e) {
            cause.addSuppressed(e);
            return false;
        }
    }

    private static String familyOf(String store) {
        return "store:" + store;
    }

    /** Whether files are corrupt or missing, as opposed to locked, forbidden or out of space. */
    private boolean isDamage(RocksDBException error) {
        Status status = error.getStatus();
        return (status != null && status.getCode() == Status.Code.Corruption)
                || String.valueOf(error.getMessage()).contains("No such file")
                || (status != null
                        && status.getCode() == Status.Code.InvalidArgument
                        && !Files.exists(path.resolve("CURRENT")));
    }
}
