package dev.millrace.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StarterCallTest {
    @Test
    @Tag("long")
    void everyCallIsMeasured() throws IOException {
        Report report = Benchmark.run(
                new Options("test-driver endpoint routed-read --scale 0.01 --runs 1 --warm-up 0".split(" ")));

        assertThat(report.failed()).as(report.markdown()).isFalse();
        assertThat(report.markdown())
                .contains("1,000 records through a count", "with 10 tasks", "a key of another instance");
    }
}
