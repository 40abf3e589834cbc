package dev.millrace.samples.pageviews;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;

@ExtendWith(OutputCaptureExtension.class)
class DemoTest {
    @Test
    void printsCountsAndAnAlertOnTheDevBroker(CapturedOutput output, @TempDir Path state) {
        try (ConfigurableApplicationContext service = SpringApplication.run(
                PageViewsApplication.class,
                "--spring.profiles.active=demo",
                "--server.port=0",
                "--page-views.alert-above=20",
                "--streams.state.dir=" + state)) {
            String port = service.getEnvironment().getProperty("local.server.port");
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(output)
                            .contains(
                                    "http://127.0.0.1:" + port + "/actuator/streams",
                                    "Views this minute: {/=",
                                    "ALERT: / has had"));
        }
    }

    @Test
    void makesNoTrafficOnAnyOtherCluster() {
        new ApplicationContextRunner()
                .withUserConfiguration(Demo.class)
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(Demo.class));
    }
}
