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

    /** A record with its key, value and time worked out. */
    record Head(
            ConsumerRecord<byte[], byte[]> raw,
            @Nullable Object key,
            @Nullable Object value,
            long timestamp,
            Headers headers) {}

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
        return batch.size() - index + waiting.stream().mapToLong(List::size).sum();
    }

    public boolean isEmpty() {
        return index == batch.size() && waiting.isEmpty();
    }

    /** The offset of the first record that has not been processed. */
    public long nextOffset() {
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
        Optional<Integer> epoch = advance() ? batch.get(index).leaderEpoch() : afterLastBatch.leaderEpoch();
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
        ConsumerRecord<byte[], byte[]> raw = record.raw();
        inFlight.partition = partition;
        inFlight.offset = raw.offset();
        inFlight.timestamp = record.timestamp();
        inFlight.headers = record.headers();
        inFlight.raw = raw;
        downstream.accept(Nulls.allow(record.key()), Nulls.allow(record.value()), record.timestamp(), record.headers());
        partitionTime = Math.max(partitionTime, record.timestamp());
        index++;
        taken++;
    }

    /** Steps past the next record without processing it, and makes it the one in hand. */
    void skip(InFlight inFlight) {
        ConsumerRecord<byte[], byte[]> raw = batch.get(index++);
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
                unreadable(codec, raw, e);
                continue;
            }
            long timestamp =
                    usesRecordTime && raw.timestamp() >= 0 ? raw.timestamp() : extract(raw, key, value, headers);
            if (timestamp >= 0) {
                return new Head(raw, key, value, timestamp, headers);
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
            return source.extractor().extract(decoded, partitionTime);
        } catch (Exception e) {
            String what = "The timestamp extractor %s failed. %s"
                    .formatted(source.extractor().getClass().getName(), StepFailure.explain(e));
            throw StepFailure.reading(source, what, e, partition, raw.offset());
        }
    }
}
