package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.format.Held;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.PriorityQueue;
import org.apache.kafka.common.header.Headers;

/** Holds a stream's records back for a grace period, and then hands them to a join in the order of their time. */
public record Grace<K, V, R>(
        Operator<K, V, K, R> join, String store, long graceMs, Encoding.Recipe<K> keys, Encoding.Recipe<V> values)
        implements Operator<K, V, K, R> {
    /** A buffered record's key is a zero, its time, its own key and a sequence number. */
    private static final int PREFIX = 1 + Long.BYTES;

    @Override
    public Step<K, V> wire(OperatorContext<K, R> context) {
        return new Waiting(context);
    }

    private final class Waiting implements Step<K, V> {
        private final InFlight record;
        private final Step<K, V> next;
        private final Buffer buffer;
        private final Encoding<K> keyEncoding;
        private final Encoding<V> valueEncoding;
        private final Mark time;
        private final PriorityQueue<byte[]> agenda = Buffer.agenda();
        private final Mark sequence;

        Waiting(OperatorContext<K, R> context) {
            this.record = context.inFlight();
            this.next = join.wire(context);
            this.buffer = new Buffer(context, store);
            this.keyEncoding = keys.open(context.config());
            this.valueEncoding = values.open(context.config());
            this.time = Marks.time(context);
            this.sequence = Marks.of(context, context.nodeName(), "sequence");
            sequence.value = Math.max(0, sequence.value);
            Buffer.forEach(context, store, (key, held) -> {
                agenda.add(key);
                sequence.value = Math.max(sequence.value, ByteBuffer.wrap(key).getInt(key.length - Integer.BYTES));
            });
        }

        @Override
        public void accept(K key, V value, long timestamp, Headers headers) {
            if (key == null || value == null || timestamp < time.value - graceMs) {
                next.accept(key, value, timestamp, headers);
                return;
            }
            time.value = Math.max(time.value, timestamp);
            byte[] keyBytes = keyEncoding.writePresent(key, headers);
            byte[] entry = ByteBuffer.allocate(PREFIX + keyBytes.length + Integer.BYTES)
                    .put((byte) 0)
                    .putLong(timestamp)
                    .put(keyBytes)
                    .putInt((int) ++sequence.value & Integer.MAX_VALUE)
                    .array();
            Held held = Held.of(record, timestamp, headers, null, null, valueEncoding.write(value, headers), 0);
            buffer.row(entry).set(held.bytes(), timestamp, timestamp, InFlight.NO_HEADERS);
            agenda.add(entry);
            while (!agenda.isEmpty() && ByteBuffer.wrap(agenda.element()).getLong(1) <= time.value - graceMs) {
                release(agenda.remove());
            }
        }

        private void release(byte[] entry) {
            Held held = Held.read(requireNonNull(buffer.take(entry, time.value)));
            K key = keyEncoding.read(Arrays.copyOfRange(entry, PREFIX, entry.length - Integer.BYTES), held.headers());
            held.resume(
                    record,
                    () -> next.accept(
                            key, valueEncoding.read(held.value(), held.headers()), held.timestamp(), held.headers()));
        }
    }
}
