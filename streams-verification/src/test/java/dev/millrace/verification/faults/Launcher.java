package dev.millrace.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.spi.ToolProvider;

/**
 * Starts the JVMs of a long run, and ends them all. They run on jars made at the start, so a build meanwhile changes
 * nothing, and so that restarts can share class data, which makes them much cheaper.
 */
final class Launcher implements AutoCloseable {
    private final Path directory;
    private final String classPath;
    private final List<Child> children = new CopyOnWriteArrayList<>();

    Launcher(Path directory) {
        this.directory = directory;
        List<String> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (entry.endsWith(".jar")) {
                jars.add(entry);
            } else if (!entry.isEmpty() && Files.isDirectory(Path.of(entry))) {
                String jar = directory.resolve(jars.size() + ".jar").toString();
                ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
                assertThat(tool.run(System.out, System.err, "cf0", jar, "-C", entry, "."))
                        .isZero();
                jars.add(jar);
            }
        }
        classPath = String.join(File.pathSeparator, jars);
    }

    /** Starts a JVM that, when it is stopped, leaves its classes for the later ones of this main class. */
    Child rehearse(String name, Class<?> main, String... args) throws IOException {
        return start(name, List.of("-XX:ArchiveClassesAtExit=" + archiveOf(main), "-Xlog:cds*=off"), main, args);
    }

    Child start(String name, Class<?> main, String... args) throws IOException {
        Path archive = archiveOf(main);
        return start(name, Files.exists(archive) ? List.of("-XX:SharedArchiveFile=" + archive) : List.of(), main, args);
    }

    Child start(String name, List<String> flags, Class<?> main, String... args) throws IOException {
        List<String> all = new ArrayList<>(List.of("-cp", classPath, "-Dmillrace.log=INFO"));
        all.addAll(flags);
        Child child = new Child(directory.resolve("%03d-%s.log".formatted(children.size(), name)), all, main, args);
        children.add(child);
        return child;
    }

    @Override
    public void close() {
        children.forEach(Child::close);
    }

    private Path archiveOf(Class<?> main) {
        return directory.resolve(main.getSimpleName() + ".jsa");
    }
}
