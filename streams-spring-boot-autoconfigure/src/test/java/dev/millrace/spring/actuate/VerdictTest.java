package dev.millrace.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.processor.TaskId;
import dev.millrace.streams.status.StandbyStatus;
import dev.millrace.streams.status.StreamsStatus;
import dev.millrace.streams.status.TaskStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.health.contributor.Status;

class VerdictTest {
    private static final Duration STALLED_AFTER = Duration.ofSeconds(30);

    private static StreamsStatus rebalancing(boolean ready, TaskStatus... tasks) {
        return new StreamsStatus(
                "shop", "REBALANCING", null, "exactly_once_v2", ready, List.of(), List.of(tasks), List.of(), List.of());
    }

    @Test
    void aRebalanceIsDownOnceItHasOutlastedADeadMembersSession() {
        assertThat(Verdict.of(rebalancing(true), STALLED_AFTER, Duration.ofSeconds(75), null, true))
                .isEqualTo(new Verdict(Status.UP, null));
        assertThat(Verdict.of(rebalancing(true), STALLED_AFTER, Duration.ofSeconds(76), null, true))
                .returns(Status.DOWN, Verdict::status)
                .extracting(Verdict::reason)
                .asString()
                .contains("has not ended after 76 s");
    }

    @Test
    void aRestoreShowsItsProgressAndIsOutOfServiceOnlyAtFirst() {
        TaskStatus task = new TaskStatus(
                new TaskId(0, 0),
                TaskStatus.State.RESTORING,
                "shop-1",
                0,
                null,
                null,
                Map.of(),
                new TaskStatus.Restore(10, 40),
                null,
                List.of());

        assertThat(Verdict.of(rebalancing(false, task), STALLED_AFTER, Duration.ZERO, null, true))
                .isEqualTo(new Verdict(Status.OUT_OF_SERVICE, "Restoring state: 10 of 40 changelog offsets."));
        assertThat(Verdict.of(rebalancing(true, task), STALLED_AFTER, Duration.ZERO, Duration.ofMillis(2_500), true))
                .isEqualTo(new Verdict(Status.UP, "Restoring state: 10 of 40 changelog offsets, about 3 s left."));
    }

    @Test
    void aWarmUpThatHoldsReadinessBackIsNamed() {
        List<StandbyStatus> copies = List.of(
                new StandbyStatus(new TaskId(0, 0), "shop-1", true, 70L),
                new StandbyStatus(new TaskId(0, 1), "shop-1", false, 5L));
        StreamsStatus warming = new StreamsStatus(
                "shop", "RUNNING", null, "exactly_once_v2", false, List.of(), List.of(), List.of(), copies);

        assertThat(Verdict.of(warming, STALLED_AFTER, Duration.ZERO, null, true))
                .isEqualTo(new Verdict(Status.OUT_OF_SERVICE, "Warming up: 70 changelog offsets to go."));
    }
}
