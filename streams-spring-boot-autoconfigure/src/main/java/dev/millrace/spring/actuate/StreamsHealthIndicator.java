package dev.millrace.spring.actuate;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.watch.Watcher;
import dev.millrace.streams.status.StreamsStatus;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.health.contributor.AbstractHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

/** The worst health of any topology, with each one's state and reason as details. */
public final class StreamsHealthIndicator extends AbstractHealthIndicator {
    private static final List<Status> WORST_FIRST =
            List.of(Status.DOWN, Status.OUT_OF_SERVICE, Status.UP, Status.UNKNOWN);

    private final StreamsInstances instances;
    private final Supplier<List<ConfiguredTopology>> topologies;
    private final Watcher watcher;
    private final boolean startByThemselves;

    /** Watches these engines. One that is not meant to start by itself is {@code UNKNOWN} until it is started. */
    public StreamsHealthIndicator(
            StreamsInstances instances,
            Supplier<List<ConfiguredTopology>> topologies,
            Watcher watcher,
            boolean startByThemselves) {
        this.watcher = watcher;
        this.instances = instances;
        this.topologies = topologies;
        this.startByThemselves = startByThemselves;
    }

    @Override
    protected void doHealthCheck(Health.Builder health) {
        Status worst = Status.UNKNOWN;
        for (ConfiguredTopology topology : topologies.get()) {
            StreamsStatus snapshot = instances.get(topology.name()).status();
            Verdict verdict = Verdict.of(snapshot, topology, watcher, startByThemselves);
            Map<String, Object> details = new LinkedHashMap<>();
            details.put("status", verdict.status().getCode());
            details.put("state", snapshot.state());
            details.put("tasks", snapshot.tasks().size());
            if (verdict.reason() != null) {
                details.put("reason", verdict.reason());
            }
            health.withDetail(topology.name(), details);
            if (WORST_FIRST.indexOf(verdict.status()) < WORST_FIRST.indexOf(worst)) {
                worst = verdict.status();
            }
        }
        health.status(worst);
    }
}
