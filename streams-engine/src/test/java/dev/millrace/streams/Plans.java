package dev.millrace.streams;

import dev.millrace.streams.internal.plan.Plan;

/** Opens the planner to tests in other packages. */
public final class Plans {
    private Plans() {}

    public static Plan of(Topology topology, StreamsConfig config) {
        return topology.plan(config);
    }
}
