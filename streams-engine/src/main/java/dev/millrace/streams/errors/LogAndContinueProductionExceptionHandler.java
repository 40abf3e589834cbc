package dev.millrace.streams.errors;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.RetriableException;

/** Retries what can pass. Otherwise it logs where the record came from, and leaves it out. It sends a dead letter if {@code errors.dead.letter.queue.topic.name} is set. */
public class LogAndContinueProductionExceptionHandler extends BuiltInHandler implements ProductionExceptionHandler {
    @Override
    public Response handleError(
            ErrorHandlerContext context, ProducerRecord<byte[], byte[]> record, Exception exception) {
        return exception instanceof RetriableException ? Response.retry() : Response.resume(skip(context, exception));
    }

    @Override
    @SuppressWarnings("rawtypes") // The signature is Kafka Streams'.
    public Response handleSerializationError(
            ErrorHandlerContext context,
            ProducerRecord record,
            Exception exception,
            SerializationExceptionOrigin origin) {
        return Response.resume(skip(context, exception));
    }
}
