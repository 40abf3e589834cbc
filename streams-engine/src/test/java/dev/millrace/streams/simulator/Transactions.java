package dev.millrace.streams.simulator;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The transaction coordinator. As with {@code transaction.version} 2, a late request cannot end a later transaction. */
final class Transactions {
    private final FakeCluster cluster;
    private final World world;
    private final Map<String, Session> sessions = new TreeMap<>();

    /** One epoch of a transactional id. */
    final class Session {
        private final long timeoutMs;
        private boolean fenced;
        private Transaction last;

        private Session(long timeoutMs) {
            this.timeoutMs = timeoutMs;
        }

        boolean isFenced() {
            world.countIf(fenced, Event.ZOMBIE_FENCED_BY_EPOCH);
            return fenced;
        }

        boolean isOpen() {
            return last != null && last.state == Transaction.State.OPEN;
        }

        /** The open transaction. A new one waits for the markers of the last. */
        Transaction join() {
            if (!isOpen()) {
                awaitMarkers();
                last = new Transaction(world.milliseconds() + timeoutMs);
            }
            return last;
        }

        /** Says whether there was a transaction to end. */
        boolean end(Transaction.State outcome) {
            if (!isOpen()) {
                return false;
            }
            Transaction ended = last;
            ended.state = outcome;
            world.trace("transaction", outcome, ended.offsets);
            int slowestMs = world.oneIn(20) ? 400 : 10;
            ended.logs.forEach(
                    log -> world.after(world.between(0, slowestMs), () -> log.mark(ended, world.milliseconds())));
            world.after(world.between(0, slowestMs), ended::markOffsets);
            if (outcome == Transaction.State.COMMITTED) {
                ended.entries.forEach(cluster.witness::written);
                cluster.witness.committed(ended.offsets);
            }
            return true;
        }

        private boolean fence() {
            fenced = true;
            return end(Transaction.State.ABORTED);
        }

        private void awaitMarkers() {
            if (last != null) {
                last.markAll(world.milliseconds());
            }
        }
    }

    Transactions(FakeCluster cluster) {
        this.cluster = cluster;
        this.world = cluster.world;
    }

    Session init(String id, long timeoutMs) {
        fence(id);
        Session session = new Session(timeoutMs);
        sessions.put(id, session);
        return session;
    }

    /** Says whether that aborted a transaction. */
    boolean fence(String id) {
        Session old = sessions.get(id);
        if (old == null) {
            return false;
        }
        boolean aborted = old.fence();
        old.awaitMarkers();
        return aborted;
    }

    List<String> open() {
        return sessions.keySet().stream()
                .filter(id -> sessions.get(id).isOpen())
                .toList();
    }

    void expire() {
        for (Session session : sessions.values()) {
            if (session.isOpen() && session.last.deadlineMs <= world.milliseconds()) {
                world.count(Event.TRANSACTION_TIMED_OUT);
                session.fence();
            }
        }
    }
}
