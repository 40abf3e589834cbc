package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.Coordinators;
import dev.millrace.streams.internal.group.MemberId;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.RetriableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the open transactions of workers that have vanished from the group, so that nobody waits for their timeout. The
 * leader of each round does it. Exactly-once does not rest on it: a failure here only costs time.
 */
final class Fencing {
    private static final Logger LOG = LoggerFactory.getLogger(Fencing.class);

    private final String applicationId;
    private final Brokers brokers;
    private Set<MemberId> members = Set.of();
    private @Nullable CompletableFuture<Set<String>> vanished;

    Fencing(String applicationId, Brokers brokers) {
        this.applicationId = applicationId;
        this.brokers = brokers;
    }

    void allBut(Set<MemberId> current) {
        members = current;
        vanished = Coordinators.openTransactions(brokers, MemberId.transactionalIds(applicationId))
                .thenApply(open -> {
                    Set<String> ids = new HashSet<>(open);
                    current.forEach(member -> ids.remove(member.transactionalId(applicationId)));
                    return ids;
                });
    }

    /** Called when a new round has begun, after which the list of members may be out of date. */
    void cancel() {
        vanished = null;
    }

    void advance() {
        if (vanished == null || !vanished.isDone()) {
            return;
        }
        try {
            Set<String> ids = Brokers.await(vanished);
            if (!ids.isEmpty()) {
                LOG.info("Aborting the transactions of members that have gone: {}", ids);
                brokers.admin().fenceProducers(ids);
            }
        } catch (RetriableException e) {
            // The admin client has retried for seconds, so this does not spin.
            allBut(members);
            return;
        } catch (KafkaException e) {
            LOG.info(
                    "Cannot list open transactions, so any that a lost member left will have to time out: {}",
                    e.toString());
        }
        vanished = null;
    }
}
