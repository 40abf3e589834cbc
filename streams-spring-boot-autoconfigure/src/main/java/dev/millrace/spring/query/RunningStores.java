package dev.millrace.spring.query;

import static java.util.Objects.requireNonNull;

import dev.millrace.spring.StreamsInstances;
import dev.millrace.streams.KafkaStreams;
import dev.millrace.streams.KeyQueryMetadata;
import dev.millrace.streams.StoreQueryParameters;
import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.processor.StreamPartitioner;
import dev.millrace.streams.state.QueryableStoreType;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The stores of the running engines. */
public final class RunningStores implements StoreSource {
    private final StreamsInstances instances;

    /** Reads from these engines. */
    public RunningStores(StreamsInstances instances) {
        this.instances = instances;
    }

    @Override
    public int partitions(String topology, String store) {
        return atWork(topology, store, streams -> {
            int partitions = streams.storePartitions(store);
            if (partitions == 0) {
                throw new InvalidStateStoreException(
                        "The store \"%s\" cannot be read before its topics are found.".formatted(store));
            }
            return partitions;
        });
    }

    @Override
    public <T> T open(String topology, String store, QueryableStoreType<T> type, int partition, boolean standby) {
        StoreQueryParameters<T> one =
                StoreQueryParameters.fromNameAndType(store, type).withPartition(partition);
        return atWork(topology, store, streams -> streams.store(standby ? one.enableStaleStores() : one));
    }

    @Override
    public List<String> hosts(String topology, String store, int partition, boolean standby) {
        StreamPartitioner<String, Object> chosen = (topic, key, value, count) -> Optional.of(Set.of(partition));
        KeyQueryMetadata place =
                atWork(topology, store, streams -> requireNonNull(streams.queryMetadataForKey(store, "", chosen)));
        return (standby ? place.standbyHosts().stream() : Stream.of(place.activeHost()))
                .filter(host -> host.port() > 0)
                .map(host -> (host.host().contains(":") ? "[%s]:%s" : "%s:%s").formatted(host.host(), host.port()))
                .toList();
    }

    @Override
    public boolean isSettled(String topology) {
        return instances.get(topology).state() == KafkaStreams.State.RUNNING;
    }

    /** The engine may stop at any moment, and then refuses the call in a way of its own. */
    private <T> T atWork(String topology, String store, Function<KafkaStreams, T> call) {
        KafkaStreams streams = instances.all().get(topology);
        try {
            if (streams != null && streams.state().isRunningOrRebalancing()) {
                return call.apply(streams);
            }
        } catch (IllegalStateException e) {
            if (requireNonNull(streams).state().isRunningOrRebalancing()) {
                throw e;
            }
        }
        throw new InvalidStateStoreException("The store \"%s\" cannot be read while its topology is %s."
                .formatted(store, streams == null ? KafkaStreams.State.CREATED : streams.state()));
    }
}
