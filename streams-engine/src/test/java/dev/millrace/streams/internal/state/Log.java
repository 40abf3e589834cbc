package dev.millrace.streams.internal.state;

import java.nio.ByteBuffer;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;

/** A changelog partition as a broker with transactions keeps it. */
final class Log {
    final Uuid id = Uuid.randomUuid();
    final List<ConsumerRecord<byte[], byte[]>> committed = new ArrayList<>();
    final List<ConsumerRecord<byte[], byte[]>> open = new ArrayList<>();
    long start;
    long end;

    void append(byte[] key, byte[] value, long timestamp, Headers headers) {
        open.add(new ConsumerRecord<>(
                "log",
                0,
                end++,
                timestamp,
                TimestampType.CREATE_TIME,
                -1,
                -1,
                key == null ? null : key.clone(),
                value == null ? null : value.clone(),
                new RecordHeaders(headers.toArray()),
                Optional.empty()));
    }

    /** Ends the transaction with a marker, if it wrote here. */
    void endTransaction(boolean commit) {
        if (commit) {
            committed.addAll(open);
        }
        end += open.isEmpty() ? 0 : 1;
        open.clear();
    }

    List<ConsumerRecord<byte[], byte[]>> between(long from, long to) {
        List<Long> offsets = new AbstractList<>() {
            @Override
            public Long get(int index) {
                return committed.get(index).offset();
            }

            @Override
            public int size() {
                return committed.size();
            }
        };
        int first = Collections.binarySearch(offsets, from);
        return committed.subList(first < 0 ? -first - 1 : first, committed.size()).stream()
                .takeWhile(record -> record.offset() < to)
                .toList();
    }

    /** Keeps only each key's last record. */
    void compact() {
        Map<ByteBuffer, Long> last = new HashMap<>();
        committed.forEach(record -> last.put(ByteBuffer.wrap(record.key()), record.offset()));
        committed.removeIf(record -> last.get(ByteBuffer.wrap(record.key())) != record.offset());
    }

    /** The committed records as {@code key=value@timestamp}. */
    List<String> shown() {
        return committed.stream()
                .map(record -> Hex.of(record.key()) + "=" + (record.value() == null ? null : Hex.of(record.value()))
                        + "@" + record.timestamp())
                .toList();
    }
}
