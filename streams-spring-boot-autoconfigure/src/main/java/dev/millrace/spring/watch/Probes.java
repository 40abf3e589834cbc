package dev.millrace.spring.watch;

import dev.millrace.streams.KafkaStreams;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.availability.ApplicationAvailabilityBean;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.AvailabilityState;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.availability.ReadinessState;

/**
 * Boot's availability, with the engines taken into account: the service is not ready until each topology has run its
 * first assignment, and not live once one has died. Both are worked out when asked for, so that Boot's own
 * announcements at start-up cannot overwrite them.
 */
public final class Probes extends ApplicationAvailabilityBean {
    private final Supplier<Collection<KafkaStreams>> all;
    private final Supplier<Collection<KafkaStreams>> gating;

    /** Takes every engine, and those for which readiness waits. */
    public Probes(Supplier<Collection<KafkaStreams>> all, Supplier<Collection<KafkaStreams>> gating) {
        this.all = all;
        this.gating = gating;
    }

    /** Whether an engine in this state has failed. It never runs again, so only a restart helps. */
    public static boolean isDead(KafkaStreams.State state) {
        return state == KafkaStreams.State.PENDING_ERROR || state == KafkaStreams.State.ERROR;
    }

    @Override
    public <S extends AvailabilityState> @Nullable AvailabilityChangeEvent<S> getLastChangeEvent(Class<S> type) {
        AvailabilityChangeEvent<S> announced = super.getLastChangeEvent(type);
        AvailabilityState state = announced == null ? null : announced.getState();
        if (state == LivenessState.CORRECT && all.get().stream().anyMatch(streams -> isDead(streams.state()))) {
            return new AvailabilityChangeEvent<>(this, type.cast(LivenessState.BROKEN));
        }
        if (state == ReadinessState.ACCEPTING_TRAFFIC
                && gating.get().stream().anyMatch(streams -> !streams.status().ready())) {
            return new AvailabilityChangeEvent<>(this, type.cast(ReadinessState.REFUSING_TRAFFIC));
        }
        return announced;
    }
}
