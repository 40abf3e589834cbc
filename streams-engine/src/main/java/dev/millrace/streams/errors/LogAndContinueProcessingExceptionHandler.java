package dev.millrace.streams.errors;

import dev.millrace.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Logs where the record was, and skips it. It sends a dead letter if {@code errors.dead.letter.queue.topic.name} is set. */
public class LogAndContinueProcessingExceptionHandler extends BuiltInHandler implements ProcessingExceptionHandler {
    @Override
    public Response handleError(ErrorHandlerContext context, @Nullable Record<?, ?> record, Exception exception) {
        return Response.resume(skip(context, exception));
    }
}
