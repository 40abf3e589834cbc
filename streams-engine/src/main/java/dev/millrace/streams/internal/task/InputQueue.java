package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.DropReason;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Nulls;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.plan.Node;
import dev.millrace.streams.processor.FailOnInvalidTimestamp;
import dev.millrace.streams.processor.LogAndSkipOnInvalidTimestamp;
import dev.millrace.streams.processor.UsePartitionTimeOnInvalidTimestamp;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/** One input partition: the polled lists, walked in place, and the offset that follows from how far the walk is. */
public final class InputQueue {
    public static final long UNKNOWN_LAG = -1;

    /** These give a valid record time back unchanged, so they need no decoded copy of the record. */
    private static final Set<Class<?>> RECORD_TIME_EXTRACTORS = Set.of(
            FailOnInvalidTimestamp.class, LogAndSkipOnInvalidTimestamp.class, UsePartitionTimeOnInvalidTimestamp.class);

    private final TopicPartition partition;
    private final Node.Source source;
    private final int sourceIndex;
    private final Step<Object, Object> downstream;
    private final TaskContext task;
    private final boolean exposesHeaders;
    private final boolean usesRecordTime;

    private final ArrayDeque<List<ConsumerRecord<byte[], byte[]>>> waiting = new ArrayDeque<>();
    private List<ConsumerRecord<byte[], byte[]>> batch = List.of();
    private int index;
    private long taken;
    private OffsetAndMetadata afterLastBatch;
    private long committedOffset;
    private long partitionTime;
    private long committedTime;
    private final Start start;
    private long lag = UNKNOWN_LAG;
    private long emptySinceMs = -1;

    /** The record at {@link #index}, once it has been decoded. */
    private @Nullable Head head;

    /** The records before {@link #index} that a {@link Pipeline} has taken, and not finished. */
    private final ArrayDeque<ConsumerRecord<byte[], byte[]>> ahead = new ArrayDeque<>(0);

    /** The highest timestamp of those. */
    private long timeAhead = OffsetMetadata.UNKNOWN_TIME;

    /** A record with its key, value and time worked out. */
    record Head(
            ConsumerRecord<byte[], byte[]> raw,
            @Nullable Object key,
            @Nullable Object value,
            long timestamp,
            Headers headers) {
        /** Stands for a record that was read ahead in vain. What follows from that has to wait for its turn. */
        static Head troubled(ConsumerRecord<byte[], byte[]> raw, Runnable inTurn) {
            return new Head(raw, null, inTurn, -1, raw.headers());
        }

        @Nullable
        Runnable trouble() {
            return timestamp < 0 ? (Runnable) value : null;
        }
    }

    InputQueue(
            TopicPartition partition,
            Node.Source source,
            int sourceIndex,
            Step<Object, Object> downstream,
            Start start,
            TaskContext task) {
        this.partition = partition;
        this.source = source;
        this.sourceIndex = sourceIndex;
        this.downstream = downstream;
        this.task = task;
        this.exposesHeaders = source.key().usesHeaders() || source.value().usesHeaders();
        this.usesRecordTime = RECORD_TIME_EXTRACTORS.contains(source.extractor().getClass());
        this.afterLastBatch = start.offset();
        this.committedOffset = start.committed() ? start.offset().offset() : -1;
        this.partitionTime = OffsetMetadata.decode(start.offset().metadata()).partitionTime();
        this.committedTime = partitionTime;
        this.start = start;
    }

    public TopicPartition partition() {
        return partition;
    }

    /**
     * Appends what one poll gave.
     *
     * @param next the consumer's position after it, which may lie beyond markers and aborted records
     */
    public void add(List<ConsumerRecord<byte[], byte[]>> records, OffsetAndMetadata next) {
        if (!records.isEmpty()) {
            waiting.add(records);
            emptySinceMs = -1;
        }
        afterLastBatch = next;
    }

    /** Says how many offsets the broker still holds beyond those added. */
    public void brokerLag(long offsets) {
        lag = offsets;
    }

    /** How many records wait. */
    public long size() {
        return ahead.size()
                + batch.size()
                - index
                + waiting.stream().mapToLong(List::size).sum();
    }

    public boolean isEmpty() {
        return ahead.isEmpty() && polls() == 0;
    }

    /** Whether it has no use for another poll. Records that wait for their calls do not count. */
    public boolean isFull() {
        return polls() > 1;
    }

    private int polls() {
        return waiting.size() + (index < batch.size() ? 1 : 0);
    }

    /** The offset of the first record that has not been processed. */
    public long nextOffset() {
        return ahead.isEmpty() ? unreadOffset() : ahead.element().offset();
    }

    /** The offset of the first record that has not been taken, not even ahead of its turn. */
    long unreadOffset() {
        return advance() ? batch.get(index).offset() : afterLastBatch.offset();
    }

    /** How many records have gone through the topology. */
    public long taken() {
        return taken;
    }

    /** The offset after the last poll. */
    public long polledOffset() {
        return afterLastBatch.offset();
    }

    /** The group's committed offset, or -1 if it has none. */
    public long committedOffset() {
        return committedOffset;
    }

    long partitionTime() {
        return partitionTime;
    }

    OffsetAndMetadata offsetToCommit(Map<String, Long> marks) {
        Optional<Integer> epoch = !ahead.isEmpty()
                ? ahead.element().leaderEpoch()
                : advance() ? batch.get(index).leaderEpoch() : afterLastBatch.leaderEpoch();
        return new OffsetAndMetadata(nextOffset(), epoch, new OffsetMetadata(partitionTime, marks).encode());
    }

    void committed() {
        committedOffset = nextOffset();
        committedTime = partitionTime;
    }

    Start lastCommit(Map<String, Long> marks) {
        return committedOffset < 0
                ? start
                : new Start(
                        new OffsetAndMetadata(committedOffset, new OffsetMetadata(committedTime, marks).encode()),
                        true);
    }

    /** Whether the task, finding this queue empty, should wait for it before it takes a record from another. */
    boolean isWorthWaitingFor(long maxIdleMs, long nowMs) {
        if (lag != 0) {
            return true;
        }
        if (emptySinceMs < 0) {
            emptySinceMs = nowMs;
        }
        return nowMs - emptySinceMs < maxIdleMs;
    }

    /** The next record, which stays in the queue; null if there is none. */
    @Nullable
    Head peek() {
        if (head == null) {
            head = read();
        }
        return head;
    }

    /** The next record, for a caller that delivers it at once; null if there is none. */
    @Nullable
    Head take() {
        Head peeked = head;
        if (peeked == null) {
            return read();
        }
        head = null;
        return peeked;
    }

    /** Sends the record that {@link #take} gave through the topology, and only then steps past it. */
    void deliver(Head record, InFlight inFlight) {
        takeInHand(record, inFlight);
        enter(record);
        partitionTime = Math.max(partitionTime, record.timestamp());
        index++;
        taken++;
    }

    void takeInHand(Head record, InFlight inFlight) {
        ConsumerRecord<byte[], byte[]> raw = record.raw();
        inFlight.partition = partition;
        inFlight.offset = raw.offset();
        inFlight.timestamp = record.timestamp();
        inFlight.headers = record.headers();
        inFlight.raw = raw;
    }

    void enter(Head record) {
        downstream.accept(Nulls.allow(record.key()), Nulls.allow(record.value()), record.timestamp(), record.headers());
    }

    /** The next record, whose offset stays uncommitted until it is {@linkplain #passAhead passed}; or null. */
    @Nullable
    Head takeAhead() {
        Head record = take();
        if (record != null) {
            ahead.add(record.raw());
            timeAhead = Math.max(timeAhead, record.timestamp());
            index++;
        }
        return record;
    }

    /** Says that the oldest record that was taken ahead has been through the topology. */
    void passAhead(Head record) {
        ahead.remove();
        partitionTime = Math.max(partitionTime, record.timestamp());
        taken += record.trouble() == null ? 1 : 0;
    }

    /** Puts the records back that were taken ahead, to be read anew. */
    void unread() {
        if (!ahead.isEmpty()) {
            List<ConsumerRecord<byte[], byte[]>> again = new ArrayList<>(ahead);
            again.addAll(batch.subList(index, batch.size()));
            batch = again;
            index = 0;
            ahead.clear();
        }
        head = null;
        timeAhead = OffsetMetadata.UNKNOWN_TIME;
    }

    /** Steps past the next record without processing it, and makes it the one in hand. */
    void skip(InFlight inFlight) {
        ConsumerRecord<byte[], byte[]> raw = ahead.isEmpty() ? batch.get(index++) : ahead.remove();
        head = null;
        inFlight.set(partition, raw.offset(), raw.timestamp(), raw.headers());
        inFlight.raw = raw;
    }

    private @Nullable Head read() {
        for (; advance(); index++) {
            ConsumerRecord<byte[], byte[]> raw = batch.get(index);
            task.step = sourceIndex;
            // A deserializer may change headers, and a dead letter needs them as they came.
            Headers headers = exposesHeaders ? new RecordHeaders(raw.headers()) : raw.headers();
            Codec<Object> codec = source.key();
            Object key;
            Object value;
            try {
                key = codec.decode(raw.topic(), headers, raw.key());
                codec = source.value();
                value = codec.decode(raw.topic(), headers, raw.value());
            } catch (Exception e) {
                if (task.pipeline != null) {
                    Codec<Object> failed = codec;
                    return Head.troubled(raw, () -> unreadable(failed, raw, e));
                }
                unreadable(codec, raw, e);
                continue;
            }
            long timestamp;
            try {
                timestamp =
                        usesRecordTime && raw.timestamp() >= 0 ? raw.timestamp() : extract(raw, key, value, headers);
            } catch (StepFailure e) {
                if (task.pipeline == null) {
                    throw e;
                }
                return Head.troubled(raw, e.thrower());
            }
            if (timestamp >= 0) {
                return new Head(raw, key, value, timestamp, headers);
            }
            if (task.pipeline != null) {
                return Head.troubled(raw, () -> task.dropped(DropReason.INVALID_TIMESTAMP));
            }
            task.dropped(DropReason.INVALID_TIMESTAMP);
        }
        return null;
    }

    /** Moves on to the next list if this one is used up, and says whether there is a record at the index. */
    private boolean advance() {
        if (index < batch.size()) {
            return true;
        }
        index = 0;
        batch = waiting.isEmpty() ? List.of() : waiting.remove();
        return !batch.isEmpty();
    }

    private void unreadable(Codec<Object> codec, ConsumerRecord<byte[], byte[]> raw, Exception e) {
        if (!task.handlers.skipsUnreadable(source, partition, raw, e)) {
            String what = "%s could not read the record's %s, and threw %s. If that serde is the wrong one: %s"
                    .formatted(
                            codec.deserializer().getClass().getName(),
                            codec.usage().isKey() ? "key" : "value",
                            e.getClass().getName(),
                            codec.usage().remedy());
            throw StepFailure.reading(source, what, e, partition, raw.offset());
        }
    }

    private long extract(
            ConsumerRecord<byte[], byte[]> raw, @Nullable Object key, @Nullable Object value, Headers headers) {
        ConsumerRecord<Object, Object> decoded = new ConsumerRecord<>(
                raw.topic(),
                raw.partition(),
                raw.offset(),
                raw.timestamp(),
                raw.timestampType(),
                raw.serializedKeySize(),
                raw.serializedValueSize(),
                key,
                value,
                headers,
                raw.leaderEpoch());
        try {
            return source.extractor().extract(decoded, Math.max(partitionTime, timeAhead));
        } catch (Exception e) {
            String what = "The timestamp extractor %s failed. %s"
                    .formatted(source.extractor().getClass().getName(), StepFailure.explain(e));
            throw StepFailure.reading(source, what, e, partition, raw.offset());
        }
    }
}
