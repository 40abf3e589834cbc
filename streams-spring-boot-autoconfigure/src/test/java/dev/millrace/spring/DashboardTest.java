package dev.millrace.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.millrace.streams.Topology;
import dev.millrace.streams.processor.api.ContextualProcessor;
import dev.millrace.streams.processor.api.ProcessorSupplier;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;

/** Opens the dashboard in headless Chromium: the one on the PATH, or the one that {@code -Dchromium=...} names. */
class DashboardTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @EnableAutoConfiguration
    static class Hostile {
        @Bean
        Topology hostile(@Value("${spring.application.name}") String id) {
            ProcessorSupplier<String, String, String, String> idle = () -> new ContextualProcessor<>() {
                @Override
                public void process(dev.millrace.streams.processor.api.Record<String, String> record) {}
            };
            return new Topology()
                    .addSource("in", new StringDeserializer(), new StringDeserializer(), id + "-in")
                    .addProcessor(MARKUP, idle, "in");
        }
    }

    @Test
    void showsTasksAndTreatsNamesAsText(@TempDir Path scratch) throws Exception {
        Path chromium = chromium();
        try (Service service =
                new Service(scratch.resolve("state")).withTopics().start(Hostile.class)) {
            service.awaitHealth("UP");
            service.send(0, "anvil");
            Service.eventually(() -> assertThat(service.json("/actuator/streams")
                            .findPath("processed")
                            .asInt())
                    .isEqualTo(1));

            String page = render(chromium, service.url("/actuator/streamsui"), scratch);

            assertThat(page)
                    .contains(
                            "<title>UP · hostile · Millrace</title>",
                            "2 of 2",
                            service.input + "-1",
                            "gained 0_0 0_1",
                            "&lt;img src=x onerror=alert(1)&gt;")
                    .doesNotContain("<img");
            assertThat(service.json("/actuator/streams/hostile").get("mermaid").asString())
                    .contains("#60;img src#61;x")
                    .doesNotContain("<");
        }
    }

    private static Path chromium() {
        Stream<Path> onPath = Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .flatMap(directory -> Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(directory, name)));
        return Stream.concat(Stream.ofNullable(System.getProperty("chromium")).map(Path::of), onPath)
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
