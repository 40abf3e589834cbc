package dev.millrace.benchmarks.bare;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import org.rocksdb.EnvOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

/** Writes a new RocksDB database the cheapest way, as one sorted file. */
final class Disk {
    private Disk() {}

    static <T> void write(Path directory, Collection<T> entries, Function<T, byte[]> key, Function<T, byte[]> value) {
        if (entries.isEmpty()) {
            return;
        }
        List<T> sorted = new ArrayList<>(entries);
        sorted.sort(Comparator.comparing(key, Arrays::compareUnsigned));
        RocksDB.loadLibrary();
        String file = directory.resolve("entries").toString();
        try (Options options = new Options().setCreateIfMissing(true);
                EnvOptions environment = new EnvOptions();
                IngestExternalFileOptions ingestion = new IngestExternalFileOptions().setMoveFiles(true);
                RocksDB database =
                        RocksDB.open(options, Files.createDirectories(directory).toString());
                SstFileWriter writer = new SstFileWriter(environment, options)) {
            writer.open(file);
            for (T entry : sorted) {
                writer.put(key.apply(entry), value.apply(entry));
            }
            writer.finish();
            database.ingestExternalFile(List.of(file), ingestion);
        } catch (IOException | RocksDBException e) {
            throw new IllegalStateException("Cannot write " + directory, e);
        }
    }
}
