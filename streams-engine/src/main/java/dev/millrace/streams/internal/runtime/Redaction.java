package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.core.Codec;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Keeps records out of the log: a serde's exception often quotes the record in its message. */
final class Redaction {
    private static final int MAX_DEPTH = 20;

    private Redaction() {}

    /** The failure itself, or a copy of its chain without the messages of what was thrown inside a serde. */
    static Throwable forLog(Throwable failure) {
        return redact(failure, false, MAX_DEPTH);
    }

    private static Throwable redact(Throwable failure, boolean belowSerde, int depth) {
        boolean hidden = belowSerde || isFromSerde(failure);
        Throwable cause = depth == 0 ? null : failure.getCause();
        Throwable shownCause = cause == null ? null : redact(cause, hidden, depth - 1);
        if (!hidden && shownCause == failure.getCause()) {
            return failure;
        }
        String type = failure.getClass().getName();
        Throwable copy =
                new Shown(hidden ? type + " (its message is logged at DEBUG)" : failure.toString(), shownCause);
        copy.setStackTrace(failure.getStackTrace());
        return copy;
    }

    /** The codec's own exceptions have it at the top of their stack, and quote no record. */
    private static boolean isFromSerde(Throwable failure) {
        StackTraceElement[] trace = failure.getStackTrace();
        return trace.length > 0 && !isCodec(trace[0]) && Arrays.stream(trace).anyMatch(Redaction::isCodec);
    }

    private static boolean isCodec(StackTraceElement frame) {
        return frame.getClassName().equals(Codec.class.getName());
    }

    private static final class Shown extends Exception {
        Shown(String text, @Nullable Throwable cause) {
            super(text, cause);
        }
    }
}
