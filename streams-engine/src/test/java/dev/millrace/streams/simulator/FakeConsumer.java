package dev.millrace.streams.simulator;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.NoOffsetForPartitionException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/** The methods of {@code Consumer} that the engine calls. A poll gives any part of what there is, or nothing yet. */
final class FakeConsumer {
    private static final long UNKNOWN = -1;
    private static final long API_TIMEOUT_MS = 60_000;
    private static final long RETRY_MS = 100;

    /** Null without a {@code group.id}. */
    final Membership membership;

    final String id;
    private final FakeCluster cluster;
    private final World world;
    private final Link link;
    private final boolean readCommitted;
    private final int maxRecords;
    private final Map<TopicPartition, Cursor> cursors = new HashMap<>();
    private List<Cursor> inOrder = List.of();
    private boolean subscribed;
    private boolean closed;

    private static final class Cursor {
        final TopicPartition partition;
        long position = UNKNOWN;
        long end = UNKNOWN;
        boolean paused;

        Cursor(TopicPartition partition) {
            this.partition = partition;
        }
    }

    FakeConsumer(FakeCluster cluster, Link link, Map<String, Object> settings) {
        if (!"none".equals(settings.get(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG))) {
            throw new UnsupportedOperationException("The fake consumer has no reset policy.");
        }
        this.cluster = cluster;
        this.world = cluster.world;
        this.link = link;
        this.id = String.valueOf(settings.get(ConsumerConfig.CLIENT_ID_CONFIG));
        this.readCommitted = "read_committed".equals(settings.get(ConsumerConfig.ISOLATION_LEVEL_CONFIG));
        this.maxRecords = (int) FakeCluster.number(settings, ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 500);
        this.membership = settings.containsKey(ConsumerConfig.GROUP_ID_CONFIG)
                ? new Membership(cluster, link, this, settings)
                : null;
        link.consumers.add(this);
    }

    public void subscribe(Collection<String> topics, ConsumerRebalanceListener listener) {
        membership.subscribe(topics, listener);
        subscribed = true;
    }

    public void assign(Collection<TopicPartition> partitions) {
        own(partitions);
    }

    public Set<TopicPartition> assignment() {
        Set<TopicPartition> all = new LinkedHashSet<>();
        inOrder.forEach(cursor -> all.add(cursor.partition));
        return all;
    }

    public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        if (closed || (!subscribed && cursors.isEmpty())) {
            throw new IllegalStateException("The consumer is closed, or has nothing to read.");
        }
        link.at(membership == null ? Point.RESTORE : Point.POLL);
        if (subscribed) {
            membership.poll();
        }
        ConsumerRecords<byte[], byte[]> fetched = link.isConnected() ? fetch() : ConsumerRecords.empty();
        if (fetched.nextOffsets().isEmpty()) {
            world.idle(timeout.toMillis());
            link.awaitThaw();
        }
        return fetched;
    }

    public void seek(TopicPartition partition, long offset) {
        world.countIf(membership == null && offset > 0, Event.RESTORE_FROM_A_CHECKPOINT);
        if (membership == null || offset > 0) {
            world.trace(this, "seeks", partition, "to", offset);
        }
        cursor(partition).position = offset;
    }

    public void seek(TopicPartition partition, OffsetAndMetadata offset) {
        seek(partition, offset.offset());
    }

    public void seekToBeginning(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> cursor(partition).position = cluster.log(partition).start);
    }

    public void seekToEnd(Collection<TopicPartition> partitions) {
        partitions.forEach(
                partition -> cursor(partition).position = cluster.log(partition).end(readCommitted));
    }

    public long position(TopicPartition partition) {
        return position(partition, Duration.ofMillis(API_TIMEOUT_MS));
    }

    public long position(TopicPartition partition, Duration timeout) {
        if (cursor(partition).position == UNKNOWN) {
            OffsetAndMetadata offset = membership == null
                    ? null
                    : committed(Set.of(partition), timeout).get(partition);
            if (offset == null) {
                throw new NoOffsetForPartitionException(partition);
            }
            seek(partition, offset);
        }
        return cursor(partition).position;
    }

    public void pause(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> cursor(partition).paused = true);
    }

    public void resume(Collection<TopicPartition> partitions) {
        partitions.forEach(partition -> cursor(partition).paused = false);
    }

    public OptionalLong currentLag(TopicPartition partition) {
        Cursor cursor = cursor(partition);
        return cursor.end == UNKNOWN || cursor.position == UNKNOWN
                ? OptionalLong.empty()
                : OptionalLong.of(cursor.end - cursor.position);
    }

    public Map<TopicPartition, OffsetAndMetadata> committed(Set<TopicPartition> partitions, Duration timeout) {
        FakeGroup group = membership.group;
        world.countIf(group.withholds(partitions), Event.OFFSETS_WITHHELD);
        for (long left = timeout.toMillis(); group.withholds(partitions) || !link.isConnected(); left -= RETRY_MS) {
            if (left <= RETRY_MS) {
                world.idle(left);
                link.awaitThaw();
                throw new TimeoutException("The committed offsets are not known yet.");
            }
            link.block(RETRY_MS);
        }
        Map<TopicPartition, OffsetAndMetadata> found = new HashMap<>();
        partitions.forEach(partition -> found.put(partition, group.offsets.get(partition)));
        link.at(Point.OFFSETS_FETCHED);
        return found;
    }

    public void commitSync(Map<TopicPartition, OffsetAndMetadata> offsets, Duration timeout) {
        link.at(Point.BEFORE_OFFSETS);
        link.reach(timeout.toMillis());
        membership.checkCommit();
        boolean unknown = link.suffers(Fault.UNKNOWN_COMMIT);
        boolean lands = !unknown || world.oneIn(2);
        if (lands) {
            membership.group.commit(offsets);
        }
        if (unknown) {
            world.count(lands ? Event.UNKNOWN_COMMIT_SUCCEEDED : Event.UNKNOWN_COMMIT_FAILED);
            link.block(world.between(0, 500));
            throw new TimeoutException("The commit was not answered.");
        }
        link.at(Point.AFTER_COMMIT);
    }

    public ConsumerGroupMetadata groupMetadata() {
        return membership.metadata();
    }

    public void enforceRebalance() {
        membership.enforceRebalance();
    }

    public void enforceRebalance(String reason) {
        enforceRebalance();
    }

    public void close() {
        close(CloseOptions.groupMembershipOperation(CloseOptions.GroupMembershipOperation.DEFAULT));
    }

    public void close(CloseOptions options) {
        try {
            if (subscribed && !closed) {
                membership.close(options.groupMembershipOperation());
            }
        } finally {
            closed = true;
            link.consumers.remove(this);
        }
    }

    @Override
    public String toString() {
        return id;
    }

    void heartbeat() {
        if (subscribed) {
            membership.heartbeat();
        }
    }

    /** The partitions that it had before keep their position and their pause. */
    void own(Collection<TopicPartition> partitions) {
        cursors.keySet().retainAll(partitions);
        inOrder = partitions.stream()
                .sorted(FakeCluster.IN_ORDER)
                .map(partition -> cursors.computeIfAbsent(partition, Cursor::new))
                .toList();
    }

    /** Its position, or the highest offset if it does not read the partition. */
    long progressIn(TopicPartition partition) {
        return cursors.containsKey(partition) ? cursor(partition).position : Long.MAX_VALUE;
    }

    boolean isRestoring() {
        return membership == null && !cursors.isEmpty();
    }

    private ConsumerRecords<byte[], byte[]> fetch() {
        Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records = new HashMap<>();
        Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
        int room = maxRecords;
        for (int i = 0, first = world.between(0, inOrder.size()); i < inOrder.size() && room > 0; i++) {
            Cursor cursor = inOrder.get((first + i) % inOrder.size());
            Log log = cursor.paused ? null : cluster.log(cursor.partition);
            if (log == null || world.oneIn(5)) {
                continue;
            }
            long position = position(cursor.partition, Duration.ZERO);
            if (position < log.start || position > log.end()) {
                if (next.isEmpty()) {
                    throw new OffsetOutOfRangeException(Map.of(cursor.partition, position));
                }
                continue;
            }
            cursor.end = log.end(readCommitted);
            if (position < cursor.end) {
                List<ConsumerRecord<byte[], byte[]>> batch = read(cursor, log, room);
                room -= batch.size();
                next.put(cursor.partition, new OffsetAndMetadata(cursor.position));
                if (!batch.isEmpty()) {
                    records.put(cursor.partition, batch);
                }
            }
        }
        return new ConsumerRecords<>(records, next) {
            /** The original's copy has another order in each JVM, and a seed would then not replay. */
            @Override
            public Map<TopicPartition, OffsetAndMetadata> nextOffsets() {
                return next;
            }
        };
    }

    private List<ConsumerRecord<byte[], byte[]>> read(Cursor cursor, Log log, int room) {
        long until = world.oneIn(3) ? world.between((int) cursor.position + 1, (int) cursor.end) : cursor.end;
        List<ConsumerRecord<byte[], byte[]>> batch = new ArrayList<>();
        for (; cursor.position < until && batch.size() < room; cursor.position++) {
            Log.Entry entry = log.history.get((int) cursor.position);
            ProducerRecord<byte[], byte[]> record = entry.record;
            world.countIf(entry.compacted, Event.RESTORE_OF_A_COMPACTED_LOG);
            if (record != null && !entry.compacted && (!readCommitted || entry.isCommitted())) {
                batch.add(new ConsumerRecord<>(
                        record.topic(),
                        record.partition(),
                        entry.offset,
                        record.timestamp(),
                        TimestampType.CREATE_TIME,
                        record.key() == null ? -1 : record.key().length,
                        record.value() == null ? -1 : record.value().length,
                        FakeProducer.copyOf(record.key()),
                        FakeProducer.copyOf(record.value()),
                        new RecordHeaders(record.headers()),
                        Optional.empty()));
            }
        }
        return batch;
    }

    private Cursor cursor(TopicPartition partition) {
        Cursor cursor = cursors.get(partition);
        if (cursor == null) {
            throw new IllegalStateException("The consumer is not assigned " + partition);
        }
        return cursor;
    }
}
