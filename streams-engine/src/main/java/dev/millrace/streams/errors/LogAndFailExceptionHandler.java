package dev.millrace.streams.errors;

import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Fails the thread. This is the default. It sends a dead letter if {@code errors.dead.letter.queue.topic.name} is set. */
public class LogAndFailExceptionHandler extends BuiltInHandler implements DeserializationExceptionHandler {
    @Override
    public Response handleError(
            ErrorHandlerContext context, ConsumerRecord<byte[], byte[]> record, Exception exception) {
        return Response.fail(deadLetter(context, exception));
    }
}
