package dev.millrace.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.common.utils.Utils;

/** The child JVMs and the temporary files of a benchmark. None outlives it, even after Ctrl-C. */
final class Scratch implements AutoCloseable {
    private final Path directory;
    private final List<Jvm> children = new CopyOnWriteArrayList<>();

    Scratch() throws IOException {
        directory = Files.createTempDirectory("millrace-benchmark-");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "benchmark-cleanup"));
    }

    Path path(String name) {
        return directory.resolve(name);
    }

    Jvm start(String name, List<String> flags, String mainClass, List<String> arguments) {
        Jvm child = new Jvm(name, flags, mainClass, arguments);
        children.add(child);
        return child;
    }

    static void delete(Path path) {
        try {
            Utils.delete(path.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete " + path, e);
        }
    }

    @Override
    public synchronized void close() {
        children.forEach(Jvm::kill);
        delete(directory);
    }
}
