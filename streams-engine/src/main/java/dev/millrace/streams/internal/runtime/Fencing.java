package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.cluster.Brokers;
import dev.millrace.streams.internal.cluster.Coordinators;
import dev.millrace.streams.internal.group.MemberId;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.utils.Time;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends the open transactions of workers that have vanished from the group, so that nobody waits for their timeout. The
 * leader of each round does it. Exactly-once does not rest on it: a failure here only costs time.
 */
final class Fencing {
    private static final Logger LOG = LoggerFactory.getLogger(Fencing.class);

    private static final long NEVER = Long.MAX_VALUE;
    private static final long RETRY_MS = 1_000;

    /** By then the transactions have timed out. */
    private static final int ATTEMPTS = 60;

    private final String applicationId;
    private final Time time;
    private final Brokers brokers;
    private Set<MemberId> members = Set.of();
    private int failures;
    private long retryAtMs = NEVER;
    private @Nullable CompletableFuture<Set<String>> vanished;

    Fencing(String applicationId, Brokers brokers, Time time) {
        this.time = time;
        this.applicationId = applicationId;
        this.brokers = brokers;
    }

    void allBut(Set<MemberId> current) {
        members = current;
        failures = 0;
        ask();
    }

    private void ask() {
        Set<MemberId> current = members;
        retryAtMs = NEVER;
        vanished = Coordinators.openTransactions(brokers, MemberId.transactionalIds(applicationId))
                .thenApply(open -> {
                    Set<String> ids = new HashSet<>(open);
                    current.forEach(member -> ids.remove(member.transactionalId(applicationId)));
                    return ids;
                });
    }

    /** Called when a new round has begun, after which the list of members may be out of date. */
    void cancel() {
        retryAtMs = NEVER;
        vanished = null;
    }

    void advance() {
        if (time.milliseconds() >= retryAtMs) {
            ask();
        }
        if (vanished == null || !vanished.isDone()) {
            return;
        }
        try {
            Set<String> ids = Brokers.await(vanished);
            if (!ids.isEmpty()) {
                LOG.info("Aborting the transactions of members that have gone: {}", ids);
                brokers.admin().fenceProducers(ids);
            }
        } catch (RuntimeException e) {
            // With a broker down, the 4.4 client fails a call to all brokers with an IllegalArgumentException.
            if ((e instanceof RetriableException || e instanceof IllegalArgumentException) && ++failures < ATTEMPTS) {
                retryAtMs = time.milliseconds() + RETRY_MS;
                vanished = null;
                return;
            }
            LOG.info(
                    "Cannot list open transactions, so any that a lost member left will have to time out: {}",
                    e.toString());
        }
        vanished = null;
    }
}
