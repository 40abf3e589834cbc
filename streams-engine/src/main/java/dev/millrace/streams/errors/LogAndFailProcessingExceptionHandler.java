package dev.millrace.streams.errors;

import dev.millrace.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Fails the thread. This is the default. It sends a dead letter if {@code errors.dead.letter.queue.topic.name} is set. */
public class LogAndFailProcessingExceptionHandler extends BuiltInHandler implements ProcessingExceptionHandler {
    @Override
    public Response handleError(ErrorHandlerContext context, @Nullable Record<?, ?> record, Exception exception) {
        return Response.fail(deadLetter(context, exception));
    }
}
