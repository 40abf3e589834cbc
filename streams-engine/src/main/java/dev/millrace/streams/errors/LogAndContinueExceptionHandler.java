package dev.millrace.streams.errors;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Logs where the record was, and skips it. It sends a dead letter if {@code errors.dead.letter.queue.topic.name} is set. */
public class LogAndContinueExceptionHandler extends BuiltInHandler implements DeserializationExceptionHandler {
    @Override
    public Response handleError(
            ErrorHandlerContext context, ConsumerRecord<byte[], byte[]> record, Exception exception) {
        return Response.resume(skip(context, exception));
    }
}
