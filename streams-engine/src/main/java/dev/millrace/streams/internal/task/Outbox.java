package dev.millrace.streams.internal.task;

import dev.millrace.streams.internal.core.InFlight;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.jspecify.annotations.Nullable;

/**
 * A task's way to its output. Under an error policy it holds back what the record in hand sends until that record is
 * done, so that a record which fails has sent nothing.
 */
final class Outbox {
    /** Past this, a record's sends go out, and its failure costs the worker's transaction. */
    private static final int MOST_BYTES = 8 << 20;

    private final List<Runnable> held = new ArrayList<>(0);
    private long heldBytes;
    private boolean holding;
    private long sent;

    /** How many records have really gone out. */
    long sent() {
        return sent;
    }

    void hold() {
        holding = true;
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
        byte[] ownKey = key == null ? null : key.clone();
        byte[] ownValue = value == null ? null : value.clone();
        Headers ownHeaders = headers.iterator().hasNext() ? new RecordHeaders(headers) : InFlight.NO_HEADERS;
        held.add(() -> sendNow(to, partition, ownKey, ownValue, timestamp, ownHeaders, refusal));
        heldBytes += 128L + (key == null ? 0 : key.length) + (value == null ? 0 : value.length);
        if (heldBytes > MOST_BYTES) {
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
        held.clear();
        heldBytes = 0;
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
        held.clear();
        heldBytes = 0;
        holding = false;
    }
}
