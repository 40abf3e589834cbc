package dev.millrace.spring.actuate;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.config.ConfiguredTopology;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;

/** {@code /actuator/streams}: threads, tasks, lag and rebalances, from memory. */
@Endpoint(id = "streams", defaultAccess = Access.READ_ONLY)
public class StreamsEndpoint {
    private final StreamsInstances instances;
    private final Supplier<List<ConfiguredTopology>> topologies;

    /** Every topology, by bean name. */
    public record Report(Map<String, TopologyReport> topologies) implements OperationResponseBody {}

    /** Reports on these engines. */
    public StreamsEndpoint(StreamsInstances instances, Supplier<List<ConfiguredTopology>> topologies) {
        this.instances = instances;
        this.topologies = topologies;
    }

    /** Reports on every topology. */
    @ReadOperation
    public Report topologies() {
        Map<String, TopologyReport> reports = new LinkedHashMap<>();
        topologies
                .get()
                .forEach(topology -> reports.put(
                        topology.name(),
                        TopologyReport.of(instances.get(topology.name()).status(), topology)));
        return new Report(reports);
    }

    /** Reports on one topology in full; null, which the web layer turns into 404, if there is none of this name. */
    @ReadOperation
    public @Nullable TopologyDetail topology(@Selector String topology) {
        return topologies.get().stream()
                .filter(candidate -> candidate.name().equals(topology))
                .findFirst()
                .map(found -> TopologyDetail.of(instances.get(topology).status(), found))
                .orElse(null);
    }
}
