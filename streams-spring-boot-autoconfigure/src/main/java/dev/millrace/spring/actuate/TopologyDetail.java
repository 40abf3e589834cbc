package dev.millrace.spring.actuate;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.config.ConfiguredTopology.Shown;
import dev.millrace.spring.config.Secrets;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StreamsConfig;
import dev.millrace.streams.TopologyDescription;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/** One topology's report, with its description, a Mermaid diagram and its settings. */
public record TopologyDetail(
        @JsonUnwrapped TopologyReport report, String description, String mermaid, Map<String, Shown> configuration)
        implements OperationResponseBody {

    static TopologyDetail of(KafkaStreams streams, ConfiguredTopology topology) {
        Map<String, Shown> configuration = new TreeMap<>(topology.ownSettings());
        StreamsConfig.configDef().defaultValues().forEach((key, value) -> {
            if (value != null) {
                configuration.put(key, new Shown(Secrets.shown(key, value), "default"));
            }
        });
        topology.settings().forEach((key, value) -> {
            String origin = topology.origins().get(key);
            if (origin != null) {
                configuration.put(key, new Shown(Secrets.shown(key, value), origin));
            }
        });
        TopologyDescription description = topology.topology().describe();
        return new TopologyDetail(
                TopologyReport.of(streams, topology),
                description.toString(),
                Graph.of(description).mermaid(),
                configuration);
    }
}
