package dev.millrace.streams.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An instance as its threads last published it.
 *
 * @param state the name of its {@code KafkaStreams.State}
 * @param reason what holds it up or has stopped it; null if nothing does
 * @param ready whether an assignment has ever run with no warm-up left
 * @param rebalances the latest, oldest first
 */
public record StreamsStatus(
        String applicationId,
        String state,
        @Nullable String reason,
        String guarantee,
        boolean ready,
        List<ThreadStatus> threads,
        List<TaskStatus> tasks,
        List<Rebalance> rebalances,
        List<StandbyStatus> standbys) {}
