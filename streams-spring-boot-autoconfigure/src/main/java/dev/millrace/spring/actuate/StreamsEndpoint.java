package dev.millrace.spring.actuate;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.streams.KafkaStreams;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.InvalidEndpointRequestException;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;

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
                .forEach(topology ->
                        reports.put(topology.name(), TopologyReport.of(instances.get(topology.name()), topology)));
        return new Report(reports);
    }

    /** Reports on one topology in full; null, which the web layer turns into 404, if there is none of this name. */
    @ReadOperation
    public @Nullable TopologyDetail topology(@Selector String topology) {
        return topologies.get().stream()
                .filter(candidate -> candidate.name().equals(topology))
                .findFirst()
                .map(found -> TopologyDetail.of(instances.get(topology), found))
                .orElse(null);
    }

    /**
     * Acts on one topology of this instance, and reports on it. Boot's access setting must be {@code unrestricted}.
     *
     * @param action {@code pause}, {@code resume}, {@code threads}, {@code retry} or {@code dead-letter}
     * @param count for {@code threads}: how many there are to be
     * @param task for {@code retry} and {@code dead-letter}: the task that a record holds
     */
    @WriteOperation
    public TopologyReport act(
            @Selector String topology, String action, @Nullable Integer count, @Nullable String task) {
        try {
            ConfiguredTopology configured = ConfiguredTopology.named(topologies.get(), topology);
            KafkaStreams streams = instances.get(topology);
            new Actions(streams).take(action, count, task);
            return TopologyReport.of(streams, configured);
        } catch (IllegalArgumentException | IllegalStateException e) {
            String reason = String.valueOf(e.getMessage());
            throw new InvalidEndpointRequestException(reason, reason, e);
        }
    }
}
