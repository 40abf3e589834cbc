package dev.millrace.spring.query;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.spring.config.ConfiguredTopology;
import dev.millrace.spring.config.Places;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.StoreQueryParameters;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.state.QueryableStoreType;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The stores of the running engines. */
public final class RunningStores implements StoreSource {
    private final StreamsInstances instances;

    /** Reads from these engines. */
    public RunningStores(StreamsInstances instances) {
        this.instances = instances;
    }

    @Override
    public <T> List<T> open(ConfiguredTopology topology, String store, QueryableStoreType<T> type) {
        KafkaStreams streams = instances.get(topology.name());
        KafkaStreams.State state = streams.state();
        if (!state.isRunningOrRebalancing()) {
            throw new InvalidStateStoreException(
                    "The store \"%s\" cannot be read while its topology is %s.".formatted(store, state));
        }
        StoreQueryParameters<T> whole = StoreQueryParameters.fromNameAndType(store, type);
        if (Objects.equals(topology.places().stores().get(store), Places.GLOBAL)) {
            return List.of(streams.store(whole));
        }
        int partitions = streams.storePartitions(store);
        if (partitions == 0) {
            throw new InvalidStateStoreException(
                    "The store \"%s\" cannot be read before its topics are found.".formatted(store));
        }
        return IntStream.range(0, partitions)
                .mapToObj(partition -> streams.store(whole.withPartition(partition)))
                .toList();
    }

    @Override
    public String whereabouts(ConfiguredTopology topology, String store) {
        KafkaStreams streams = instances.get(topology.name());
        if (streams.state() != KafkaStreams.State.RUNNING) {
            throw new InvalidStateStoreException(
                    "The partitions of the store \"%s\" are being assigned.".formatted(store));
        }
        List<String> hosts = streams.streamsMetadataForStore(store).stream()
                .map(owner -> owner.host() + ":" + owner.port())
                .sorted()
                .toList();
        return hosts.isEmpty() ? StoreSource.super.whereabouts(topology, store) : "Its owners are " + hosts + ".";
    }
}
