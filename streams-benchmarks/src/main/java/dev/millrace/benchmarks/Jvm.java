package dev.millrace.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.millrace.benchmarks.pass.Cost;
import dev.millrace.benchmarks.pass.Job;
import dev.millrace.benchmarks.pass.Passes;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.json.JsonMapper;

/** A child JVM on this one's class path, spoken to in lines. What else it prints goes to standard error. */
final class Jvm implements AutoCloseable {
    private static final List<String> FLAGS = List.of("-Xms1g", "-Xmx1g", "--enable-native-access=ALL-UNNAMED");

    private final String name;
    private final Process process;
    private final BufferedReader output;
    private final BufferedWriter input;

    Jvm(String name, List<String> flags, String mainClass, List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(FLAGS);
        command.addAll(flags);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass));
        command.addAll(arguments);
        try {
            process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot start the JVM of " + name, e);
        }
        this.name = name;
        output = process.inputReader(UTF_8);
        input = process.outputWriter(UTF_8);
    }

    void send(String line) {
        try {
            input.write(line);
            input.newLine();
            input.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(ended(), e);
        }
    }

    /** Waits for a line that starts with the prefix, and returns the rest of it. */
    String await(String prefix) {
        try {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.startsWith(prefix)) {
                    return line.substring(prefix.length());
                }
                System.err.println(line);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(ended(), e);
        }
        throw new IllegalStateException(ended());
    }

    /** Sends the job, and waits for what it cost. */
    Cost run(Job job) {
        send(JsonMapper.shared().writeValueAsString(job));
        return JsonMapper.shared().readValue(await(Passes.ANSWER), Cost.class);
    }

    void requireAlive() {
        if (!process.isAlive()) {
            throw new IllegalStateException(ended());
        }
    }

    private String ended() {
        return "The JVM of " + name + " has ended. Its error is printed above.";
    }

    /** Ends the JVM at once. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Ends the JVM, leaving it time for its shutdown hooks, such as a profiler's. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
        kill();
    }
}
