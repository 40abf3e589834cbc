package dev.millrace.streams.errors;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** What the three handlers' responses share. */
abstract class DeadLetterResponse<R> {
    final R result;
    private final List<ProducerRecord<byte[], byte[]>> deadLetters;

    DeadLetterResponse(R result, @Nullable List<ProducerRecord<byte[], byte[]>> deadLetters) {
        this.result = result;
        this.deadLetters = deadLetters == null ? List.of() : List.copyOf(deadLetters);
    }

    /** What is to follow. */
    public abstract R result();

    /** The records to send. */
    public List<ProducerRecord<byte[], byte[]>> deadLetterQueueRecords() {
        return deadLetters;
    }
}
