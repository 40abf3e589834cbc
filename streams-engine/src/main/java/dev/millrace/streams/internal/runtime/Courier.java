package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.core.Copies;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * Calls the producer's {@code send} on a thread of its own, in order. That call is two fifths of a stateless record's
 * cost, so a spare core makes the worker a quarter faster. The worker's thread calls all methods but {@link #close}.
 */
final class Courier {
    private static final int PARCEL_BYTES = 256 << 10;
    private static final int BACKLOG_BYTES = 4 << 20;

    private final Producer<byte[], byte[]> producer;
    private final BooleanSupplier failed;
    private final ExecutorService thread;
    private final Semaphore room = new Semaphore(BACKLOG_BYTES);
    private List<Letter> parcel = new ArrayList<>();
    private long parcelBytes;

    private record Letter(ProducerRecord<byte[], byte[]> record, Callback callback) {}

    /** Once a send has failed for good the rest are dropped, since each could block for long. */
    Courier(Producer<byte[], byte[]> producer, BooleanSupplier failed) {
        String name = Thread.currentThread().getName() + "-courier";
        this.producer = producer;
        this.failed = failed;
        this.thread = Executors.newSingleThreadExecutor(work -> new Thread(work, name));
    }

    /** The record's arrays must not change afterwards. The callback also hears of what {@code send} throws. */
    void send(ProducerRecord<byte[], byte[]> record, Callback callback) {
        parcel.add(new Letter(record, callback));
        parcelBytes += Copies.heapBytes(record.key(), record.value(), record.headers());
        if (parcelBytes >= PARCEL_BYTES) {
            dispatch();
        }
    }

    /** Hands over the records that wait for their parcel to fill. */
    void dispatch() {
        if (parcel.isEmpty()) {
            return;
        }
        List<Letter> letters = parcel;
        int weight = (int) Math.min(parcelBytes, BACKLOG_BYTES / 2);
        parcel = new ArrayList<>(letters.size());
        parcelBytes = 0;
        if (!room.tryAcquire(weight)) {
            // Waiting for half, rather than for one parcel, spares a wake-up for each.
            room.acquireUninterruptibly(BACKLOG_BYTES / 2);
            room.release(BACKLOG_BYTES / 2 - weight);
        }
        try {
            thread.execute(() -> deliver(letters, weight));
        } catch (RuntimeException closed) {
            room.release(weight);
            throw closed;
        }
    }

    /** Returns once the producer has been given every record. */
    void drain() {
        dispatch();
        room.acquireUninterruptibly(BACKLOG_BYTES);
        room.release(BACKLOG_BYTES);
    }

    /** The thread ends once its backlog is gone, which a closed producer refuses at once. */
    void close() {
        thread.shutdown();
    }

    private void deliver(List<Letter> letters, int weight) {
        int sent = 0;
        try {
            for (; sent < letters.size() && !failed.getAsBoolean(); sent++) {
                Letter letter = letters.get(sent);
                Future<?> unused = producer.send(letter.record(), letter.callback());
            }
        } catch (RuntimeException | Error e) {
            letters.get(sent)
                    .callback()
                    .onCompletion(null, e instanceof RuntimeException thrown ? thrown : new KafkaException(e));
        } finally {
            room.release(weight);
        }
    }
}
