package dev.millrace.streams.internal.tier;

import dev.millrace.streams.errors.ProcessorStateException;
import org.jspecify.annotations.Nullable;

/** A task's files are corrupt, and the changelogs can replace them. That happens when the task opens again. */
public final class DamagedStateException extends ProcessorStateException {
    private static final long serialVersionUID = 1;
    private static final int DEEPEST_CAUSE = 20;

    DamagedStateException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Whether the failure is one of these, however it was wrapped on its way through the topology. */
    public static boolean isCauseOf(@Nullable Throwable failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            if (cause instanceof DamagedStateException) {
                return true;
            }
        }
        return false;
    }
}
