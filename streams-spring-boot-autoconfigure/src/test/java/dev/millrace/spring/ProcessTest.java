package dev.millrace.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.annotation.Import;

/** A service in a JVM of its own, with no web server, no actuator and no Micrometer registry on its class path. */
class ProcessTest {
    private static final Pattern OPTIONAL = Pattern.compile(
            "actuator|health|web|tomcat|servlet|micrometer-(core|metrics|jakarta)|boot-micrometer|dev-broker");

    @TempDir
    Path scratch;

    @Import(Service.Counting.class)
    public static class Main {
        public static void main(String[] args) {
            SpringApplication.run(Main.class, args);
        }
    }

    /** Devtools calls this again for each restart, which then fails if the last run has left a thread. */
    @Import(Service.Counting.class)
    public static class Restarted {
        public static void main(String[] args) {
            Service.awaitNoThreadOf("service");
            SpringApplication.run(Restarted.class, args);
        }
    }

    @Test
    void endsOnSigtermAndExitsNonZeroWhenItsTopologyStops() throws Exception {
        Service service = new Service(scratch.resolve("state")).withTopics();
        Process first = start(service, Main.class, false);
        try {
            service.send(0, "anvil");
            service.awaitCounts(Map.of("anvil", 1L));
            first.destroy();
            assertThat(first.waitFor(5, TimeUnit.SECONDS)).isTrue();
            assertThat(scratch.resolve("log"))
                    .content()
                    .contains("is NOT_RUNNING")
                    .doesNotContain(" WARN ", " ERROR ");
        } finally {
            first.destroyForcibly();
        }

        service.send(0, "anvil", "top secret".getBytes(UTF_8));
        Process second = start(service, Main.class, false);
        try {
            assertThat(second.waitFor(60, TimeUnit.SECONDS)).isTrue();
            assertThat(second.exitValue()).isEqualTo(1);
            assertThat(scratch.resolve("log"))
                    .content()
                    .contains("exits with status 1")
                    .doesNotContain("top secret");
        } finally {
            second.destroyForcibly();
        }
    }

    @Test
    @Tag("long")
    void threeDevtoolsRestartsLeaveNoThreadOrLock() throws Exception {
        Service service = new Service(scratch.resolve("state")).withTopics();
        Process process = start(service, Restarted.class, true);
        try {
            for (int run = 1; run <= 4; run++) {
                int runs = run;
                Service.eventually(() -> assertThat(Files.readAllLines(scratch.resolve("log")))
                        .filteredOn(line -> line.contains("Started ProcessTest.Restarted"))
                        .hasSize(runs));
                service.send(0, "anvil");
                service.awaitCounts(Map.of("anvil", (long) run));
                if (run < 4) {
                    Files.writeString(scratch.resolve("watched").resolve("edit" + run), "edited");
                }
            }
            assertThat(scratch.resolve("log")).content().doesNotContain(" WARN ", " ERROR ");
        } finally {
            process.destroyForcibly();
        }
    }

    private Process start(Service service, Class<?> main, boolean withDevtools) throws IOException {
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !OPTIONAL.matcher(Path.of(entry).getFileName().toString())
                        .find())
                .collect(Collectors.joining(File.pathSeparator));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                "-Dspring.devtools.restart.enabled=" + withDevtools,
                main.getName(),
                "--spring.devtools.restart.additional-paths=" + Files.createDirectories(scratch.resolve("watched")),
                "--streams.errors.policy=stop"));
        service.properties().forEach((key, value) -> command.add("--" + key + "=" + value));
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(scratch.resolve("log").toFile())
                .start();
    }
}
