package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.millrace.streams.Topology;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.opentest4j.TestAbortedException;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import tools.jackson.databind.JsonNode;

/** Opens the dashboard in headless Chromium: the one on the PATH, or the one that {@code -Dchromium=...} names. */
class DashboardTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @EnableAutoConfiguration
    static class Hostile {
        @Bean
        Topology hostile(@Value("${spring.application.name}") String id) {
            ProcessorSupplier<String, String, String, String> forward = () -> new ContextualProcessor<>() {
                @Override
                public void process(dev.millrace.streams.processor.api.Record<String, String> record) {
                    context().forward(record);
                }
            };
            ProcessorSupplier<String, String, String, String> slow = () -> new ContextualProcessor<>() {
                @Override
                public void process(dev.millrace.streams.processor.api.Record<String, String> record) {
                    LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
                }
            };
            return new Topology()
                    .addSource("in", new StringDeserializer(), new StringDeserializer(), id + "-in")
                    .addProcessor("before", forward, "in")
                    .addProcessor(MARKUP, slow, "before");
        }
    }

    @Test
    void showsTasksAndTheSlowestStepAndTreatsNamesAsText(@TempDir Path scratch) throws Exception {
        Path chromium = chromium(System.getProperty("chromium"), System.getenv("PATH"));
        try (Service service =
                new Service(scratch.resolve("state")).withTopics().start(Hostile.class)) {
            service.awaitHealth("UP");
            Service.eventually(() -> {
                service.send(0, "anvil");
                JsonNode steps = service.json("/actuator/streamsui/status").at("/hostile/steps");
                assertThat(steps.path(MARKUP).asDouble(0))
                        .isGreaterThan(0.2
                                + steps.path("before").asDouble(0)
                                + steps.path("in").asDouble(0));
            });

            String page = render(chromium, service.url("/actuator/streamsui"), scratch);

            assertThat(page)
                    .contains(
                            "<title>UP · hostile · Millrace</title>",
                            "2 of 2",
                            service.input + "-1",
                            "gained 0_0 0_1",
                            "<td>" + service.url("").replace("http://", "") + "</td>",
                            "&lt;img src=x onerror=alert(1)&gt;</b><small>",
                            "% of a thread");
            assertThat(page.replaceAll("=\"[^\"]*\"", ""))
                    .as("outside the attributes' values")
                    .doesNotContain("<img");
            assertThat(service.json("/actuator/streams/hostile").get("mermaid").asString())
                    .contains("#60;img src#61;x")
                    .doesNotContain("<");
        }
    }

    @Test
    void withoutChromiumTheTestSaysThatItIsSkipped(@TempDir Path empty) {
        assertThatThrownBy(() -> chromium(null, empty.toString()))
                .isInstanceOf(TestAbortedException.class)
                .hasMessageContaining("skipped");
    }

    private static Path chromium(String named, String path) {
        Stream<Path> onPath = Arrays.stream(path.split(File.pathSeparator, -1))
                .flatMap(directory -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(directory, name)));
        return Stream.concat(Stream.ofNullable(named).map(Path::of), onPath)
                .filter(Files::isExecutable)
                .findFirst()
                .orElseGet(() -> abort("The dashboard test is skipped, as there is no Chromium on the PATH."));
    }

    /** The page's elements after its script has run for two seconds. */
    private static String render(Path chromium, String url, Path scratch) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                chromium.toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + scratch.resolve("profile"),
                "--virtual-time-budget=2000",
                "--dump-dom",
                url));
        if (System.getProperty("user.name").equals("root")) {
            command.add(1, "--no-sandbox");
        }
        Path page = scratch.resolve("page.html");
        Process browser = new ProcessBuilder(command)
                .redirectOutput(page.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor(90, TimeUnit.SECONDS))
                    .as("Chromium has ended")
                    .isTrue();
        } finally {
            browser.destroyForcibly();
        }
        return Files.readString(page);
    }
}
