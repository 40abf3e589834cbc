package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.errors.InvalidStateStoreException;
import dev.millrace.streams.errors.InvalidStateStorePartitionException;
import dev.millrace.streams.processor.StateStore;
import dev.millrace.streams.state.QueryableStoreType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * The stores that queries can reach, by name and partition. Workers write it and any thread reads it, so a query never
 * waits for a worker. A partition that is assigned but not yet restored is listed as empty: leaving it out would answer
 * "not found" for keys that exist.
 */
final class LocalStores {
    /** What stands for the partition of a global store, which holds all of its topic. */
    static final int GLOBAL = -1;

    private final Map<String, Map<Integer, Optional<StateStore>>> stores = new ConcurrentHashMap<>();

    private final Map<String, Map<Integer, StateStore>> standbys = new ConcurrentHashMap<>();

    void expect(String name, int partition) {
        partitionsOf(name).put(partition, Optional.empty());
    }

    void offer(String name, int partition, StateStore store) {
        partitionsOf(name).put(partition, Optional.of(store));
    }

    /** Leaves a partition that has been offered again as it is. */
    void withdraw(String name, int partition) {
        partitionsOf(name).remove(partition, Optional.<StateStore>empty());
    }

    /** It answers stale queries wherever the partition does not run, also while it is being promoted. */
    void offerStandby(String name, int partition, StateStore store) {
        standbysOf(name).put(partition, store);
    }

    void withdrawStandby(String name, int partition) {
        standbysOf(name).remove(partition);
    }

    /**
     * The local partitions as they are now, in order.
     *
     * @param stale whether standbys may answer; otherwise they are listed as empty
     */
    Map<Integer, Optional<StateStore>> snapshot(String name, boolean stale) {
        Map<Integer, Optional<StateStore>> local = new TreeMap<>(partitionsOf(name));
        standbysOf(name)
                .forEach((partition, store) -> local.merge(
                        partition,
                        stale ? Optional.of(store) : Optional.empty(),
                        (active, standby) -> active.or(() -> standby)));
        return local;
    }

    /**
     * The running partitions of a store.
     *
     * @param only the one partition that is wanted, or null for all
     * @param partial whether standbys may answer, and partitions that are restoring be left out
     */
    List<StateStore> find(String name, QueryableStoreType<?> type, @Nullable Integer only, boolean partial) {
        List<StateStore> found = new ArrayList<>();
        (partial && !standbysOf(name).isEmpty() ? snapshot(name, true) : partitionsOf(name))
                .forEach((partition, store) -> {
                    if (only != null && !only.equals(partition) && partition != GLOBAL) {
                        return;
                    }
                    if (store.isEmpty() && (!partial || only != null)) {
                        throw new InvalidStateStoreException(
                                "Partition %d of the store \"%s\" is restoring. Try again shortly."
                                        .formatted(partition, name));
                    }
                    store.ifPresent(found::add);
                });
        if (found.isEmpty()) {
            throw only == null
                    ? new InvalidStateStoreException(
                            "This instance runs no partition of the store \"%s\" now. Try again, or ask another instance."
                                    .formatted(name))
                    : new InvalidStateStorePartitionException(
                            "Partition %d of the store \"%s\" is not on this instance.".formatted(only, name));
        }
        if (!type.accepts(found.get(0))) {
            throw new InvalidStateStoreException(
                    "The store \"%s\" is of another kind. Choose the method of QueryableStoreTypes that fits it."
                            .formatted(name));
        }
        return found;
    }

    private Map<Integer, Optional<StateStore>> partitionsOf(String name) {
        return stores.computeIfAbsent(name, key -> new ConcurrentSkipListMap<>());
    }

    private Map<Integer, StateStore> standbysOf(String name) {
        return standbys.computeIfAbsent(name, key -> new ConcurrentHashMap<>());
    }
}
