package dev.millrace.streams.internal.group;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.internal.plan.Plan;
import dev.millrace.streams.internal.plan.Subtopology;
import dev.millrace.streams.internal.state.StoreSpec;
import dev.millrace.streams.processor.TaskId;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The leader's settings, which hold for the whole group.
 *
 * @param stateful the sub-topologies with a store that a topic can restore
 * @param inMemory those of them with a store that is restored in full whenever its task opens
 * @param acceptableLag how many changelog offsets a task's new owner may have left to replay
 */
record Policy(Set<Integer> stateful, Set<Integer> inMemory, int standbys, long acceptableLag, int maxWarmUps) {
    static Policy of(Plan plan, StreamsConfig config) {
        return new Policy(
                having(plan, StoreSpec::isRestorable),
                having(plan, StoreSpec::isRestoredInFull),
                config.getInt(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG),
                config.getLong(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG),
                config.getInt(StreamsConfig.MAX_WARMUP_REPLICAS_CONFIG));
    }

    boolean isStateful(TaskId task) {
        return stateful.contains(task.subtopology());
    }

    private static Set<Integer> having(Plan plan, Predicate<StoreSpec> store) {
        return plan.subtopologies().stream()
                .filter(part -> part.stores().stream().anyMatch(store))
                .map(Subtopology::id)
                .collect(Collectors.toSet());
    }
}
