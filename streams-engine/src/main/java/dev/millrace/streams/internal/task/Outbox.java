package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.Copies;
import java.util.ArrayList;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/**
 * A task's way to its output. Under an error policy it holds back what the record in hand sends until that record is
 * done, so that a record which fails has sent nothing.
 */
final class Outbox {
    private static final long LEAST_LIMIT = 64 << 10;
    private static final long HIGHEST_LIMIT = 8 << 20;

    /** Past this, a record's sends go out, and its failure costs the worker's transaction. */
    private final long limit;

    private final ArrayList<Runnable> held = new ArrayList<>(0);
    private long heldBytes;
    private boolean holding;
    private long sent;

    /** A worker has one record in hand, so all its outboxes hold no more than an eighth of its share of the heap. */
    Outbox(long share) {
        this.limit = Math.max(LEAST_LIMIT, Math.min(HIGHEST_LIMIT, share / 8));
    }

    /** How many records have really gone out. */
    long sent() {
        return sent;
    }

    /** How many records wait. */
    int held() {
        return held.size();
    }

    /** Begins to hold, and says whether it did not already. */
    boolean hold() {
        boolean begins = !holding;
        holding = true;
        return begins;
    }

    void send(
            Output.Destination to,
            @Nullable Integer partition,
            byte @Nullable [] key,
            byte @Nullable [] value,
            long timestamp,
            Headers headers,
            Output.@Nullable Refusal refusal) {
        if (!holding) {
            sendNow(to, partition, key, value, timestamp, headers, refusal);
            return;
        }
        Headers ownHeaders = Copies.of(headers);
        held.add(() -> sendNow(to, partition, key, value, timestamp, ownHeaders, refusal));
        heldBytes += Copies.heapBytes(key, value, ownHeaders);
        if (heldBytes > limit) {
            flush();
        }
    }

    void sendNow(
            Output.Destination to,
            @Nullable Integer partition,
            byte @Nullable [] key,
            byte @Nullable [] value,
            long timestamp,
            Headers headers,
            Output.@Nullable Refusal refusal) {
        sent++;
        to.send(partition, key, value, timestamp, headers, refusal);
    }

    /** Sends what is held, and goes on holding. */
    void flush() {
        for (int i = 0; i < held.size(); i++) {
            held.get(i).run();
        }
        clear();
    }

    /** The record is done. */
    void release() {
        if (holding) {
            flush();
            holding = false;
        }
    }

    /** The record has failed. */
    void discard() {
        clear();
        holding = false;
    }

    /** Forgets all but so many records. The others' bytes go on counting, which only brings a flush nearer. */
    void discardFrom(int count) {
        held.subList(count, held.size()).clear();
    }

    private void clear() {
        held.clear();
        if (heldBytes > LEAST_LIMIT) {
            held.trimToSize();
        }
        heldBytes = 0;
    }
}
