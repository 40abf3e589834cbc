package dev.millrace.spring.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.spring.StoreUnavailableException;
import dev.millrace.spring.query.Answer.Row;
import dev.millrace.streams.errors.InvalidStateStoreException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One query on its way to the partitions, here or on other instances. Only the instance that runs a partition can say
 * that a key is absent from it, so an outdated view of the group leads to another attempt, never to a wrong answer.
 */
final class Route {
    private static final long RETRY_NANOS = 20_000_000;

    private final StoreSource source;
    /** Null if this instance asks no other. */
    private final @Nullable Peers peers;

    private final Store store;
    private final Query query;
    private final String topology;
    private final long startNanos = System.nanoTime();

    Route(StoreSource source, @Nullable Peers peers, Store store, Query query) {
        this.source = source;
        this.peers = store.topology().options().queries().secret() == null ? null : peers;
        this.store = store;
        this.query = query;
        this.topology = store.topology().name();
    }

    /** @throws StoreUnavailableException unless the whole answer is found in time */
    List<Row> rows() {
        while (true) {
            try {
                return attempt();
            } catch (InvalidStateStoreException e) {
                if (timeLeft().isNegative() || Thread.currentThread().isInterrupted()) {
                    throw new StoreUnavailableException(String.valueOf(e.getMessage()), e);
                }
                LockSupport.parkNanos(RETRY_NANOS);
            }
        }
    }

    /** Another producer may have partitioned the input in its own way, so a miss goes on to the other partitions. */
    private List<Row> attempt() {
        int count = store.isGlobal() ? 1 : source.partitions(topology, store.name());
        int likely = query.isScan() ? -1 : store.likelyPartitionOf(requireNonNull(query.key()), count);
        List<Integer> asked = new ArrayList<>(likely < 0 ? List.of() : List.of(likely));
        Answer answer = ask(asked);
        if (!answer.settles(query)) {
            List<Integer> others = IntStream.range(0, count)
                    .filter(partition -> partition != likely)
                    .boxed()
                    .toList();
            asked.addAll(others);
            answer = answer.and(ask(others), query);
        }
        List<Integer> missing = answer.missingOf(asked);
        if (answer.settles(query) || missing.isEmpty()) {
            return answer.rows();
        }
        if (answer.trouble() == null && peers == null && source.isSettled(topology)) {
            throw new StoreUnavailableException(elsewhere(missing), null);
        }
        throw new InvalidStateStoreException(requireNonNullElse(
                answer.trouble(),
                "Partition %d of the store \"%s\" is being assigned.".formatted(missing.get(0), store.name())));
    }

    /** A standby may be behind, so it counts only where it has the key. */
    private Answer ask(List<Integer> partitions) {
        Answer owners = ask(partitions, false);
        if (owners.settles(query)
                || query.isScan()
                || !store.topology().options().queries().readsStandbys()) {
            return owners;
        }
        Answer standbys = ask(owners.missingOf(partitions), true);
        return standbys.settles(query) ? standbys : owners;
    }

    private Answer ask(List<Integer> partitions, boolean standby) {
        Answer answer = new LocalReads(source, store, query, standby).answer(partitions);
        if (answer.settles(query) || peers == null || store.isGlobal()) {
            return answer;
        }
        Map<String, Wire.Request> requests = new HashMap<>();
        hostsOf(answer.missingOf(partitions), standby)
                .forEach((host, its) -> requests.put(host, new Wire.Request(store, query, its, standby)));
        for (Answer other : peers.ask(requests, timeLeft())) {
            answer = answer.and(other, query);
        }
        return answer;
    }

    private Map<String, List<Integer>> hostsOf(List<Integer> partitions, boolean standby) {
        Map<String, List<Integer>> hosts = new LinkedHashMap<>();
        for (int partition : partitions) {
            source.hosts(topology, store.name(), partition, standby)
                    .forEach(host -> hosts.computeIfAbsent(host, none -> new ArrayList<>())
                            .add(partition));
        }
        return hosts;
    }

    private String elsewhere(List<Integer> missing) {
        Set<String> owners = hostsOf(missing, false).keySet();
        return "This instance does not have all of the store \"%s\". Ask %s, or set streams.queries.secret so that instances ask each other."
                .formatted(store.name(), owners.isEmpty() ? "the other instances" : String.join(" or ", owners));
    }

    private Duration timeLeft() {
        return store.topology().options().queries().patience().minusNanos(System.nanoTime() - startNanos);
    }
}
