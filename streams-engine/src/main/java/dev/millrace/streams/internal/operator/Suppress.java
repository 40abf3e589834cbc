package dev.millrace.streams.internal.operator;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.ProcessorStateException;
import dev.millrace.streams.internal.core.Change;
import dev.millrace.streams.internal.core.InFlight;
import dev.millrace.streams.internal.core.Mark;
import dev.millrace.streams.internal.core.Step;
import dev.millrace.streams.internal.core.Suppression.Limits;
import dev.millrace.streams.internal.format.Held;
import dev.millrace.streams.internal.state.Table;
import dev.millrace.streams.internal.tier.Agenda;
import dev.millrace.streams.kstream.Windowed;
import dev.millrace.streams.state.ValueAndTimestamp;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;

/**
 * Holds each key's updates back, and emits the last when the key is due or the buffer is full.
 *
 * @param waitMs from a key's first update, or from its window's end, until it is due
 */
public record Suppress<K, V>(
        String store,
        long waitMs,
        boolean untilWindowCloses,
        Limits limits,
        Encoding.Recipe<K> keys,
        Encoding.Recipe<V> values)
        implements Operator<K, Change<V>, K, Change<V>> {
    /** Names the version of the format on each changelog record. */
    private static final Headers VERSION = new RecordHeaders().add("v", new byte[] {3});

    @Override
    public Step<K, Change<V>> wire(OperatorContext<K, Change<V>> context) {
        return new Holding(context);
    }

    /** The rows as they have been emitted. */
    public Lookup<K, V> lookup(Lookup<K, V> above) {
        return new Lookup<>(above.storesAnd(Set.of(store)), context -> {
            Lookup.Reader<K, V> parent = above.open(context);
            Buffer buffer = new Buffer(context, store);
            Encoding<K> keyEncoding = keys.open(context.config());
            Encoding<V> valueEncoding = values.open(context.config());
            return (key, asOf) -> {
                byte[] held = buffer.row(keyEncoding.writePresent(key, InFlight.NO_HEADERS))
                        .value();
                return held == null
                        ? parent.get(key, asOf)
                        : ValueAndTimestamp.make(
                                valueEncoding.read(Held.read(held).prior(), InFlight.NO_HEADERS), -1);
            };
        });
    }

    private final class Holding implements Step<K, Change<V>> {
        private final OperatorContext<K, Change<V>> context;
        private final Step<K, Change<V>> next;
        private final Buffer buffer;
        private final Encoding<K> keyEncoding;
        private final Encoding<V> valueEncoding;
        private final Mark time;

        /** For each key, the time from which it waits, and then its bytes. */
        private final Agenda agenda;

        private long size;
        private long weight;

        Holding(OperatorContext<K, Change<V>> context) {
            this.context = context;
            this.next = context.downstream();
            this.buffer = new Buffer(context, store);
            this.agenda = buffer.agenda();
            this.keyEncoding = keys.open(context.config());
            this.valueEncoding = values.open(context.config());
            this.time = Marks.time(context);
            Buffer.forEach(context, store, (key, bytes) -> enter(key, Held.read(bytes)));
            context.keeps(new OwnClock(time, () -> size > 0, this::emitDue));
        }

        @Override
        public void accept(K key, Change<V> change, long timestamp, Headers headers) {
            time.value = Math.max(time.value, timestamp);
            hold(key, change, timestamp, headers);
            emitDue();
            while (size > 0 && (size > limits.maxRecords() || weight > limits.maxBytes())) {
                if (!limits.emitsEarly()) {
                    // No record is to blame, so no policy may skip one.
                    throw new ProcessorStateException(
                            "Its buffer has %d keys and %d bytes, but may have only %d and %d. Raise the limits, or let it emit early."
                                    .formatted(size, weight, limits.maxRecords(), limits.maxBytes()));
                }
                emit(requireNonNull(Buffer.takeDue(agenda, 0, Long.MAX_VALUE)));
            }
        }

        private void emitDue() {
            for (byte[] due; (due = Buffer.takeDue(agenda, 0, time.value - waitMs)) != null; ) {
                emit(due);
            }
        }

        private void hold(K key, Change<V> change, long timestamp, Headers headers) {
            byte[] keyBytes = keyEncoding.writePresent(key, headers);
            byte[] old = valueEncoding.write(change.oldValue(), headers);
            byte[] value = valueEncoding.write(change.newValue(), headers);
            Table<byte[], byte[]>.Row row = buffer.row(keyBytes);
            byte[] found = row.value();
            Held held;
            if (found == null) {
                held = Held.of(
                        context.inFlight(),
                        timestamp,
                        headers,
                        old,
                        old,
                        value,
                        untilWindowCloses ? ((Windowed<?>) key).window().end() : timestamp);
                enter(keyBytes, held);
            } else {
                Held earlier = Held.read(found);
                held = Held.of(context.inFlight(), timestamp, headers, earlier.prior(), old, value, earlier.since());
                weight += held.weight() - earlier.weight();
            }
            row.set(held.bytes(), timestamp, timestamp, VERSION);
        }

        private void enter(byte[] key, Held held) {
            agenda.add(ByteBuffer.allocate(Long.BYTES + key.length)
                    .putLong(held.since())
                    .put(key)
                    .array());
            size++;
            weight += key.length + held.weight();
        }

        /** The old value is the one that was last emitted, so that an aggregation below takes out what it put in. */
        private void emit(byte[] entry) {
            byte[] key = Arrays.copyOfRange(entry, Long.BYTES, entry.length);
            Held held = Held.read(requireNonNull(buffer.take(key, time.value)));
            size--;
            weight -= key.length + held.weight();
            if (held.value() != null || !untilWindowCloses) {
                Headers headers = held.headers();
                held.release(
                        store,
                        key,
                        context,
                        context.inFlight(),
                        () -> next.accept(
                                keyEncoding.read(key, headers),
                                new Change<>(
                                        valueEncoding.read(held.value(), headers),
                                        valueEncoding.read(held.prior(), headers)),
                                held.timestamp(),
                                headers));
            }
        }
    }
}
