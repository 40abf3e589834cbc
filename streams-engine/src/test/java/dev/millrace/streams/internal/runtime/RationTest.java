package dev.millrace.streams.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RationTest {
    @Test
    void growsWhileEmittingIsQuickAndThenFitsASecond() {
        Ration ration = new Ration(1_000);
        for (int commit = 0; commit < 10; commit++) {
            int records = ration.left();
            ration.take(records);
            assertThat(ration.left()).isZero();
            long nanos = records * 10_000L;
            assertThat(nanos).isLessThanOrEqualTo(1_000_000_000);
            ration.emitted(nanos, 0);
        }
        assertThat(ration.left()).isEqualTo(100_000);
    }

    @Test
    void settlesAtAboutTwoRoundsOfSlowConcurrentCalls() {
        long callNanos = 3_000_000_000L;
        int maxInFlight = 100;
        Ration ration = new Ration(1);
        for (int commit = 0; commit < 20; commit++) {
            int records = ration.left();
            ration.take(records);
            ration.emitted((records + maxInFlight - 1) / maxInFlight * callNanos, callNanos);
        }
        assertThat(ration.left()).isBetween(maxInFlight, 3 * maxInFlight);
    }
}
