package dev.millrace.streams.errors;

import dev.millrace.streams.processor.api.Record;
import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Configurable;
import org.jspecify.annotations.Nullable;

/** Decides about an exception from a processor, a DSL function or a punctuator. Name one in {@code processing.exception.handler}. */
public interface ProcessingExceptionHandler extends Configurable {
    /** Decides. The record is the one that the failing step was given; null for a punctuator. */
    Response handleError(ErrorHandlerContext context, @Nullable Record<?, ?> record, Exception exception);

    /** What can follow. */
    enum Result {
        /** The failing step is left. What it has done stays, and the steps beside it run. */
        RESUME(0),
        /** The thread fails. */
        FAIL(1);

        /** The constant's name. */
        public final String name = name();

        /** The constant's number. */
        public final int id;

        Result(int id) {
            this.id = id;
        }
    }

    /** A result, and the dead letters to send either way. */
    final class Response extends DeadLetterResponse<Result> {
        private Response(Result result, List<ProducerRecord<byte[], byte[]>> deadLetters) {
            super(result, deadLetters);
        }

        /** Fails. */
        public static Response fail() {
            return fail(List.of());
        }

        /** Sends the dead letters and fails. Under exactly-once the failure aborts them too. */
        public static Response fail(List<ProducerRecord<byte[], byte[]>> deadLetters) {
            return new Response(Result.FAIL, deadLetters);
        }

        /** Goes on. */
        public static Response resume() {
            return resume(List.of());
        }

        /** Sends the dead letters and goes on. */
        public static Response resume(List<ProducerRecord<byte[], byte[]>> deadLetters) {
            return new Response(Result.RESUME, deadLetters);
        }

        @Override
        public Result result() {
            return result;
        }
    }
}
