package dev.millrace.streams.internal.cluster;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;

/** The cluster's side of groups and transactions: whether it can do them, and which transactions are open. */
public final class Coordinators {
    private static final String GROUP_REPLICATION = "offsets.topic.replication.factor";
    private static final String TRANSACTION_REPLICATION = "transaction.state.log.replication.factor";

    private Coordinators() {}

    /**
     * Finds the commonest reason for a cluster without groups or transactions, of which a client only sees a timeout.
     *
     * @throws Obstacle if a coordinator's log does not exist and needs more brokers than there are
     */
    public static void check(Brokers brokers, boolean transactional) {
        int nodes = brokers.nodes().size();
        Map<String, String> settings = brokers.brokerSettings();
        List<String> tooHigh = Map.of(
                        GROUP_REPLICATION, "__consumer_offsets", TRANSACTION_REPLICATION, "__transaction_state")
                .entrySet()
                .stream()
                .filter(log -> transactional || log.getKey().equals(GROUP_REPLICATION))
                .filter(log -> Integer.parseInt(settings.getOrDefault(log.getKey(), "0")) > nodes
                        && isMissing(log.getValue(), brokers))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        String found = "the cluster has %d broker(s), fewer than it asks for in %s"
                .formatted(nodes, String.join(" and ", tooHigh));
        if (tooHigh.contains(GROUP_REPLICATION)) {
            throw new Obstacle(
                    "No consumer group can form, since %s. On a single broker, set each of those and transaction.state.log.min.isr to 1."
                            .formatted(found));
        }
        if (!tooHigh.isEmpty()) {
            throw Obstacle.noTransactions(
                    found + "; on a single broker, set that and transaction.state.log.min.isr to 1");
        }
    }

    /** The matching transactional ids that have a transaction open. */
    public static CompletableFuture<Set<String>> openTransactions(Brokers brokers, Pattern ids) {
        return brokers.admin()
                .listTransactions(new ListTransactionsOptions()
                        .filterStates(List.of(TransactionState.ONGOING))
                        .timeoutMs(Brokers.TIMEOUT_MS))
                .all()
                .toCompletionStage()
                .toCompletableFuture()
                .thenApply(all -> all.stream()
                        .map(TransactionListing::transactionalId)
                        .filter(ids.asMatchPredicate())
                        .collect(Collectors.toSet()));
    }

    private static boolean isMissing(String log, Brokers brokers) {
        try {
            return brokers.describe(List.of(log)).isEmpty();
        } catch (Obstacle denied) {
            return false;
        }
    }
}
