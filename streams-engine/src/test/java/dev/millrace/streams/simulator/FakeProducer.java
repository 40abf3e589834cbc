package dev.millrace.streams.simulator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.utils.Utils;

/** The methods of {@code Producer} that the engine calls. Records arrive late, in order only within a partition. */
final class FakeProducer {
    private final FakeCluster cluster;
    private final World world;
    private final Link link;
    private final String id;
    private final String transactionalId;
    private final long transactionTimeoutMs;
    private final long maxBlockMs;
    private final long deliveryTimeoutMs;
    private final List<Unsent> unsent = new ArrayList<>();
    private final Set<Log> holes = new HashSet<>();
    private Transactions.Session session;
    private boolean begun;
    private boolean outcomeUnknown;
    private boolean closed;

    /** What dooms the transaction. */
    private RuntimeException failure;

    private record Unsent(
            Log log, ProducerRecord<byte[], byte[]> record, Callback callback, CompletableFuture<RecordMetadata> ack) {}

    FakeProducer(FakeCluster cluster, Link link, Map<String, Object> settings) {
        this.cluster = cluster;
        this.world = cluster.world;
        this.link = link;
        this.id = String.valueOf(settings.get(ProducerConfig.CLIENT_ID_CONFIG));
        this.transactionalId = (String) settings.get(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
        this.transactionTimeoutMs = FakeCluster.number(settings, ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 60_000);
        this.maxBlockMs = FakeCluster.number(settings, ProducerConfig.MAX_BLOCK_MS_CONFIG, 60_000);
        this.deliveryTimeoutMs = FakeCluster.number(settings, ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 120_000);
        link.producers.add(this);
    }

    public void initTransactions() {
        link.reach(maxBlockMs);
        session = cluster.transactions.init(transactionalId, transactionTimeoutMs);
        link.at(Point.AFTER_INIT);
    }

    public void beginTransaction() {
        check(false);
        begun = true;
    }

    public Future<RecordMetadata> send(ProducerRecord<byte[], byte[]> record, Callback callback) {
        link.at(Point.SEND);
        check(transactionalId != null);
        List<Log> logs = topic(record.topic()).logs();
        int partition = record.partition() != null
                ? record.partition()
                : Utils.toPositive(Utils.murmur2(record.key())) % logs.size();
        Unsent queued = new Unsent(
                logs.get(partition),
                new ProducerRecord<>(
                        record.topic(),
                        partition,
                        record.timestamp() != null ? record.timestamp() : world.milliseconds(),
                        copyOf(record.key()),
                        copyOf(record.value()),
                        record.headers().toArray().length == 0 ? null : new RecordHeaders(record.headers())),
                callback,
                new CompletableFuture<>());
        unsent.add(queued);
        if (link.isConnected() && world.oneIn(3)) {
            deliverSome();
        }
        return queued.ack;
    }

    public void flush() {
        link.at(Point.BEFORE_FLUSH);
        drain(deliveryTimeoutMs);
        link.at(Point.AFTER_FLUSH);
    }

    public void sendOffsetsToTransaction(Map<TopicPartition, OffsetAndMetadata> offsets, ConsumerGroupMetadata member) {
        link.at(Point.BEFORE_OFFSETS);
        check(true);
        if (offsets.isEmpty()) {
            return;
        }
        reachCoordinator();
        FakeGroup group = cluster.group(member.groupId());
        try {
            group.checkCommit(member.memberId(), member.groupInstanceId(), member.generationId(), true);
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
        Transaction transaction = session.join();
        transaction.offsets.putAll(offsets);
        if (transaction.group == null) {
            transaction.group = group;
            group.pending.add(transaction);
        }
        link.at(Point.AFTER_OFFSETS);
    }

    public void commitTransaction() {
        outcomeUnknown = false;
        check(true);
        drain(deliveryTimeoutMs);
        check(true);
        reachCoordinator();
        if (link.suffers(Fault.UNKNOWN_COMMIT)) {
            loseCommit();
        }
        session.end(Transaction.State.COMMITTED);
        begun = false;
        link.at(Point.AFTER_COMMIT);
    }

    public List<PartitionInfo> partitionsFor(String topic) {
        return topic(topic).partitions();
    }

    /** With time to do so, it sends what is left and aborts the open transaction. */
    public void close(Duration timeout) {
        if (closed) {
            return;
        }
        if (timeout.isZero()) {
            abandon();
        } else {
            drain(timeout.toMillis());
            if (session != null && !outcomeUnknown && link.isConnected()) {
                session.end(Transaction.State.ABORTED);
            }
        }
        failAll(new KafkaException("The producer was closed."));
        closed = true;
        link.producers.remove(this);
    }

    /** What the producer's own thread does. */
    void linger() {
        while (!unsent.isEmpty()) {
            deliver(unsent.remove(0));
        }
    }

    /** Nobody waits for the producer any more, but some of its records were already on their way. */
    void abandon() {
        for (int batches = link.isConnected() ? world.between(0, 3) : 0; batches > 0; batches--) {
            deliverSome();
        }
    }

    boolean hasWorkInFlight() {
        return begun || !unsent.isEmpty();
    }

    static byte[] copyOf(byte[] bytes) {
        return bytes == null ? null : bytes.clone();
    }

    private void loseCommit() {
        outcomeUnknown = true;
        switch (world.between(0, 2)) {
            case 0 -> world.countIf(session.end(Transaction.State.COMMITTED), Event.UNKNOWN_COMMIT_SUCCEEDED);
            case 1 -> world.count(Event.UNKNOWN_COMMIT_FAILED);
            default ->
                world.after(
                        world.between(0, 400),
                        () -> world.countIf(
                                session.end(Transaction.State.COMMITTED), Event.UNKNOWN_COMMIT_LANDED_LATE));
        }
        link.block(world.between(0, 400));
        throw new TimeoutException("The commit was not answered.");
    }

    private void drain(long timeoutMs) {
        if (!unsent.isEmpty() && link.suffers(Fault.LATE_ACK)) {
            linger();
            world.count(Event.FLUSH_WAITED);
            link.block(world.between(100, (int) Math.min(timeoutMs, 5_000)));
        }
        if (unsent.isEmpty() || link.connects(timeoutMs)) {
            linger();
        } else {
            failAll(new TimeoutException("The record has expired."));
        }
    }

    /** Sends the oldest few records of one partition. */
    private void deliverSome() {
        Log log = unsent.isEmpty() ? null : world.pick(unsent).log;
        for (int i = 0, left = world.between(1, 4); i < unsent.size() && left > 0; i++) {
            if (unsent.get(i).log == log) {
                deliver(unsent.remove(i--));
                left--;
            }
        }
    }

    private void deliver(Unsent record) {
        if (failure != null) {
            fail(record, failure);
        } else if (session != null && session.isFenced()) {
            fail(record, new InvalidProducerEpochException("The producer's epoch is old."));
        } else if (link.suffers(Fault.LOST_RECORD)) {
            holes.add(record.log);
            fail(record, new TimeoutException("The record was not acknowledged."));
        } else {
            int offset = append(record);
            if (link.suffers(Fault.LOST_ACK)) {
                world.count(Event.RECORD_WRITTEN_BUT_REPORTED_LOST);
                fail(record, new TimeoutException("The record was not acknowledged."));
            } else {
                RecordMetadata written = metadataOf(record, offset);
                record.callback.onCompletion(written, null);
                record.ack.complete(written);
            }
        }
    }

    private int append(Unsent record) {
        Transaction transaction = session == null ? null : session.join();
        Log.Entry entry = record.log.append(record.record, transaction, world.milliseconds());
        world.trace(id, "writes", entry);
        world.countIf(holes.remove(record.log), Event.RECORD_WRITTEN_BEYOND_A_HOLE);
        boolean zombie = isZombie();
        world.countIf(zombie, Event.ZOMBIE_WROTE);
        if (transaction != null) {
            transaction.logs.add(record.log);
            transaction.entries.add(entry);
        } else {
            if (zombie) {
                cluster.witness.overwritten(record.log.partition);
            }
            cluster.witness.written(entry);
        }
        return entry.offset;
    }

    /** The clients of one worker have ids that differ only in their last word. */
    private boolean isZombie() {
        for (FakeConsumer consumer : link.consumers) {
            if (consumer.membership != null && consumer.id.regionMatches(0, id, 0, id.lastIndexOf('-') + 1)) {
                return consumer.membership.isZombie();
            }
        }
        return false;
    }

    private void failAll(RuntimeException cause) {
        while (!unsent.isEmpty()) {
            fail(unsent.remove(0), cause);
        }
    }

    private void fail(Unsent record, RuntimeException cause) {
        RuntimeException told = session != null && cause instanceof RetriableException
                ? new TransactionAbortableException("A send has failed.", cause)
                : cause;
        if (session != null && failure == null) {
            failure = told;
        }
        record.callback.onCompletion(metadataOf(record, -1), told);
        record.ack.completeExceptionally(told);
    }

    private static RecordMetadata metadataOf(Unsent record, long offset) {
        return new RecordMetadata(record.log.partition, offset, 0, record.record.timestamp(), -1, -1);
    }

    private void reachCoordinator() {
        outcomeUnknown = true;
        link.reach(maxBlockMs);
        outcomeUnknown = false;
        if (session.isFenced()) {
            failure = new ProducerFencedException("A newer producer has the same transactional id.");
            throw failure;
        }
    }

    private void check(boolean inTransaction) {
        if (closed || outcomeUnknown) {
            throw new IllegalStateException("The producer is closed, or its last call has timed out.");
        } else if (failure != null) {
            throw failure instanceof ApplicationRecoverableException
                    ? failure
                    : new KafkaException("The producer is in an error state.", failure);
        } else if (begun != inTransaction || (transactionalId != null && session == null)) {
            throw new IllegalStateException("The call does not fit the transaction's state.");
        }
    }

    private FakeCluster.Topic topic(String name) {
        FakeCluster.Topic topic = cluster.topics.get(name);
        if (topic == null) {
            link.block(maxBlockMs);
            throw new TimeoutException("There is no topic " + name);
        }
        return topic;
    }
}
