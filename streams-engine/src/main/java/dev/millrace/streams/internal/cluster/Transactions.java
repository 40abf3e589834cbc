package dev.millrace.streams.internal.cluster;

import static dev.millrace.streams.internal.cluster.Brokers.await;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.config.ConfigResource;

/** The cluster's side of transactions: whether it can do them, and which are open. */
public final class Transactions {
    private static final String LOG_TOPIC = "__transaction_state";
    private static final String REPLICATION = "transaction.state.log.replication.factor";

    private Transactions() {}

    /**
     * Finds the commonest reason for a cluster without transactions, of which a producer only sees a timeout.
     *
     * @throws Obstacle if the transaction log does not exist and needs more brokers than there are
     */
    public static void check(Brokers brokers) {
        Collection<Node> nodes = await(brokers.admin()
                .describeCluster(new DescribeClusterOptions().timeoutMs(Brokers.TIMEOUT_MS))
                .nodes());
        if (nodes.isEmpty()) {
            return;
        }
        String id = nodes.iterator().next().idString();
        int replicas = Integer.parseInt(brokers.settings(ConfigResource.Type.BROKER, List.of(id))
                .getOrDefault(id, Map.of())
                .getOrDefault(REPLICATION, "1"));
        if (replicas > nodes.size() && logIsMissing(brokers)) {
            throw Obstacle.noTransactions(("the cluster has %d of the %d brokers that its %s asks for; on a single"
                            + " broker, set that and transaction.state.log.min.isr to 1")
                    .formatted(nodes.size(), replicas, REPLICATION));
        }
    }

    /** The matching transactional ids that have a transaction open. */
    public static CompletableFuture<Set<String>> open(Brokers brokers, Pattern ids) {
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

    private static boolean logIsMissing(Brokers brokers) {
        try {
            return brokers.describe(List.of(LOG_TOPIC)).isEmpty();
        } catch (Obstacle denied) {
            return false;
        }
    }
}
