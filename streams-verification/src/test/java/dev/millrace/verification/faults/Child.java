package dev.millrace.verification.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.kafka.common.utils.Utils;

/** A JVM that the test has started, with its output in a file. */
final class Child implements AutoCloseable {
    private static final int TAIL_BYTES = 64 << 10;

    private final Process process;
    private final Path log;
    private final Path temporary;

    Child(Path log, Class<?> main, String... args) throws IOException {
        this(log, List.of("-cp", System.getProperty("java.class.path")), main, args);
    }

    Child(Path log, List<String> flags, Class<?> main, String... args) throws IOException {
        this.log = log;
        this.temporary = Files.createTempDirectory(log.getParent(), "tmp");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx400m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-XX:ErrorFile=" + log + ".crash",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.io.tmpdir=" + temporary));
        command.addAll(flags);
        command.add(main.getName());
        command.addAll(List.of(args));
        this.process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** For the child's side: ends this JVM once the test has called {@link #stop}, or has died. */
    static void exitWithParent(Runnable last) {
        Thread watch = new Thread(() -> {
            try {
                System.in.readAllBytes();
                last.run();
                System.exit(0);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        watch.setDaemon(true);
        watch.start();
    }

    /** The rest of the last recent line that starts with the prefix; empty if there is none. */
    String last(String prefix) {
        requireAlive();
        return tail().lines()
                .filter(line -> line.startsWith(prefix))
                .reduce((earlier, later) -> later)
                .map(line -> line.substring(prefix.length()))
                .orElse("");
    }

    void requireAlive() {
        assertThat(process.isAlive()).as("%s has ended:%n%s", log, this).isTrue();
    }

    void signal(String name) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    /** Asks a child that has called {@link #exitWithParent} to end, and requires that it does so cleanly. */
    void stop() throws IOException, InterruptedException {
        process.getOutputStream().close();
        assertThat(process.waitFor(3, TimeUnit.MINUTES) && process.exitValue() == 0)
                .as("%s ends cleanly:%n%s", log, this)
                .isTrue();
    }

    /** As {@code kill -9}. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        try {
            Utils.delete(temporary.toFile());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return tail().lines().filter(line -> !line.startsWith("STATUS")).collect(Collectors.joining("\n"));
    }

    /** Whole lines only. */
    private String tail() {
        try (InputStream in = Files.newInputStream(log)) {
            in.skipNBytes(Math.max(0, Files.size(log) - TAIL_BYTES));
            String text = new String(in.readAllBytes(), UTF_8);
            return text.substring(0, text.lastIndexOf('\n') + 1);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
