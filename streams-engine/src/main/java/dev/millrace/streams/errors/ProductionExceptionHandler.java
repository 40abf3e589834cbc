package dev.millrace.streams.errors;

import java.util.List;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Configurable;

/** Decides about a record that a sink cannot write. Name one in {@code production.exception.handler}. */
public interface ProductionExceptionHandler extends Configurable {
    /** Decides about a record that was refused or timed out. The task's thread calls it, possibly some records later. */
    default Response handleError(
            ErrorHandlerContext context, ProducerRecord<byte[], byte[]> record, Exception exception) {
        return Response.fail();
    }

    /** Decides about a record whose key or value cannot be serialized. */
    @SuppressWarnings("rawtypes") // The signature is Kafka Streams'.
    default Response handleSerializationError(
            ErrorHandlerContext context,
            ProducerRecord record,
            Exception exception,
            SerializationExceptionOrigin origin) {
        return Response.fail();
    }

    /** Which half of the record could not be serialized. */
    enum SerializationExceptionOrigin {
        KEY,
        VALUE
    }

    /** What can follow. */
    enum Result {
        /** The record is left out. */
        RESUME(0),
        /** The thread fails. */
        FAIL(1),
        /** The work since the last commit is done again. For an error that cannot pass, this fails. */
        RETRY(2);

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

        /** Tries again from the last commit. */
        public static Response retry() {
            return new Response(Result.RETRY, List.of());
        }

        @Override
        public Result result() {
            return result;
        }
    }
}
