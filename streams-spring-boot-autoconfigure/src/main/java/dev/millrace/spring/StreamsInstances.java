package dev.millrace.spring;

import dev.millrace.streams.KafkaStreams;
import java.util.Map;
import org.springframework.context.Lifecycle;

/**
 * The engines that run the service's topologies. The context starts and closes them, and makes new ones when it starts
 * again, so ask at each use. Under {@code spring.kafka.streams.auto-startup=false}, call {@link #start} yourself.
 *
 * <pre>{@code
 * Long total = instances.get("orders")
 *         .store(StoreQueryParameters.fromNameAndType("totals", QueryableStoreTypes.<String, Long>keyValueStore()))
 *         .get("anvil");
 * }</pre>
 */
public interface StreamsInstances extends Lifecycle {
    /** Every engine, by the bean name of its topology. One that has not started yet is {@code CREATED}. */
    Map<String, KafkaStreams> all();

    /**
     * The engine of one topology.
     *
     * @throws IllegalArgumentException if no topology has this bean name
     */
    default KafkaStreams get(String topology) {
        Map<String, KafkaStreams> all = all();
        KafkaStreams streams = all.get(topology);
        if (streams == null) {
            throw new IllegalArgumentException(
                    "There is no topology \"%s\". The service has %s.".formatted(topology, all.keySet()));
        }
        return streams;
    }
}
