package dev.millrace.spring.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.TaskStatus.Restore;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RestorePaceTest {
    @Test
    void theEstimateOutlastsTasksThatFinish() {
        TaskId small = new TaskId(0, 0);
        TaskId large = new TaskId(0, 1);
        long second = 1_000_000_000;

        RestorePace pace = RestorePace.first(0, Map.of(small, new Restore(50, 100), large, new Restore(0, 1_000)));
        assertThat(pace.timeLeft()).isNull();

        pace = pace.next(2 * second, Map.of(large, new Restore(200, 1_000)));
        assertThat(pace.timeLeft()).as("800 offsets at 125 a second").isEqualTo(Duration.ofMillis(6_400));
    }
}
