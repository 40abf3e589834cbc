package dev.millrace.samples.pageviews;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.spring.test.StreamsTest;
import dev.millrace.spring.test.StreamsTestDriver;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@StreamsTest(properties = "page-views.alert-above=2")
class PageViewsTest {
    @Autowired
    StreamsTestDriver driver;

    @Test
    void countsEachPagePerMinuteWithoutBots() {
        Instant first = driver.now();
        view("/docs", "Mozilla/5.0");
        view("/docs", "SearchBot/2.1");
        view("/", null);
        view("/docs", "Mozilla/5.0");
        driver.advanceTime(Duration.ofMinutes(1));
        view("/docs", "Mozilla/5.0");

        assertThat(driver.output("page-traffic-sums").readValuesToList())
                .containsExactly(
                        new PageTraffic("/docs", first, 1),
                        new PageTraffic("/", first, 1),
                        new PageTraffic("/docs", first, 2),
                        new PageTraffic("/docs", driver.now(), 1));
    }

    @Test
    void alertsOnceAMinuteOnAPageAboveTheThreshold() {
        Instant first = driver.now();
        for (int minute = 0; minute < 2; minute++) {
            for (int i = 0; i < 5; i++) {
                view("/busy", "Mozilla/5.0");
            }
            view("/quiet", "Mozilla/5.0");
            view("/quiet", "Mozilla/5.0");
            driver.advanceTime(Duration.ofMinutes(1));
        }

        assertThat(driver.output("page-alerts").readValuesToList())
                .containsExactly(
                        new PageTraffic("/busy", first, 3), new PageTraffic("/busy", first.plusSeconds(60), 3));
    }

    private void view(String page, String userAgent) {
        driver.input("page-views").pipeInput("visitor-" + UUID.randomUUID(), new PageView(page, userAgent));
    }
}
