package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Releaser;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.format.Held;
import dev.millrace.streams.internal.tier.Agenda;
import java.nio.ByteBuffer;
import java.util.Arrays;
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
        private final Releaser releaser;
        private final InFlight record;
        private final Step<K, V> next;
        private final Buffer buffer;
        private final Encoding<K> keyEncoding;
        private final Encoding<V> valueEncoding;
        private final Mark time;
        private final Agenda agenda;
        private final Mark sequence;

        Waiting(OperatorContext<K, R> context) {
            this.releaser = context;
            this.record = context.inFlight();
            this.next = join.wire(context);
            this.buffer = new Buffer(context, store);
            this.agenda = buffer.agenda();
            this.keyEncoding = keys.open(context.config());
            this.valueEncoding = values.open(context.config());
            this.time = Marks.time(context);
            this.sequence = Marks.of(context, context.nodeName(), "sequence");
            sequence.value = Math.max(0, sequence.value);
            Buffer.forEach(context, store, (key, held) -> {
                agenda.add(key);
                sequence.value = Math.max(sequence.value, ByteBuffer.wrap(key).getInt(key.length - Integer.BYTES));
            });
            context.keeps(new OwnClock(time, () -> agenda.first() != null, this::releaseDue));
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
            releaseDue();
        }

        private void releaseDue() {
            for (byte[] due; (due = Buffer.takeDue(agenda, 1, time.value - graceMs)) != null; ) {
                release(due);
            }
        }

        private void release(byte[] entry) {
            Held held = Held.read(requireNonNull(buffer.take(entry, time.value)));
            byte[] key = Arrays.copyOfRange(entry, PREFIX, entry.length - Integer.BYTES);
            Headers headers = held.headers();
            held.release(
                    store,
                    key,
                    releaser,
                    record,
                    () -> next.accept(
                            keyEncoding.read(key, headers),
                            valueEncoding.read(held.value(), headers),
                            held.timestamp(),
                            headers));
        }
    }
}
