package dev.millrace.streams.errors;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RetriableException;

/** Retries what can pass, and fails the thread otherwise. This is the default. It sends a dead letter if {@code errors.dead.letter.queue.topic.name} is set. */
public class DefaultProductionExceptionHandler extends BuiltInHandler implements ProductionExceptionHandler {
    @Override
    public Response handleError(
            ErrorHandlerContext context, ProducerRecord<byte[], byte[]> record, Exception exception) {
        return exception instanceof RetriableException
                ? Response.retry()
                : Response.fail(deadLetter(context, exception));
    }

    @Override
    @SuppressWarnings("rawtypes") // The signature is Kafka Streams'.
    public Response handleSerializationError(
            ErrorHandlerContext context,
            ProducerRecord record,
            Exception exception,
            SerializationExceptionOrigin origin) {
        return Response.fail(deadLetter(context, exception));
    }
}
