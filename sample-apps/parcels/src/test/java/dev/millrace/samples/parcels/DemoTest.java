package dev.millrace.samples.parcels;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@Tag("long")
@ExtendWith(OutputCaptureExtension.class)
class DemoTest {
    @Test
    void reportsAndForgetsInTheSilenceAfterTheFirstLorry(CapturedOutput output, @TempDir Path state) {
        try (ConfigurableApplicationContext service = SpringApplication.run(
                ParcelsApplication.class,
                "--spring.profiles.active=demo",
                "--server.port=0",
                "--streams.state.dir=" + state)) {
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(output)
                            .contains("parcel-0 is in the", "Report for the north", "parcel-0 is forgotten."));
            assertThat(output).containsOnlyOnce("A lorry has brought");
            assertThat(service.isRunning()).isTrue();
        }
    }
}
