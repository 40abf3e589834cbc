package dev.millrace.streams.internal.runtime;

import dev.millrace.streams.internal.core.Codec;
import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.task.Task;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps records out of the log. Serdes and libraries often quote their input in an exception's message, so of what a
 * step throws only the messages that the user's own code wrote are shown.
 */
final class Redaction {
    private static final int MAX_DEPTH = 20;

    /** The packages that call steps. */
    private static final Pattern ENGINE =
            Pattern.compile("dev\\.millrace\\.streams\\.(kstream|internal\\.(?!runtime)).*");

    private Redaction() {}

    /** The failure itself, or a copy of its chain without those messages. */
    static Throwable forLog(Throwable failure) {
        return redact(failure, false, MAX_DEPTH);
    }

    private static Throwable redact(Throwable failure, boolean belowHidden, int depth) {
        boolean hidden = belowHidden || mayQuote(failure);
        Throwable cause = depth == 0 ? null : failure.getCause();
        Throwable shownCause = cause == null ? null : redact(cause, hidden, depth - 1);
        if (!hidden && shownCause == failure.getCause() && failure.getSuppressed().length == 0) {
            return failure;
        }
        String type = failure.getClass().getName();
        Throwable copy =
                new Shown(hidden ? type + " (its message is logged at DEBUG)" : failure.toString(), shownCause);
        copy.setStackTrace(failure.getStackTrace());
        for (Throwable suppressed : depth == 0 ? new Throwable[0] : failure.getSuppressed()) {
            copy.addSuppressed(redact(suppressed, hidden, depth / 2));
        }
        return copy;
    }

    private static boolean mayQuote(Throwable failure) {
        List<String> frames = Arrays.stream(failure.getStackTrace())
                .map(StackTraceElement::getClassName)
                .toList();
        int caller = (int)
                frames.stream().takeWhile(ENGINE.asMatchPredicate().negate()).count();
        if (caller == 0 || caller == frames.size()) {
            return false;
        }
        if (frames.contains(Codec.class.getName())) {
            return true;
        }
        // The JVM's own messages name variables and types.
        if (failure instanceof NullPointerException
                || failure instanceof ClassCastException
                || !frames.contains(Task.class.getName())) {
            return false;
        }
        return !Origin.isOwnCode(frames.get(0)) || repeatsAQuote(failure);
    }

    /** An exception that is made from its cause alone takes the cause's message. */
    private static boolean repeatsAQuote(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return Stream.iterate(failure.getCause(), Objects::nonNull, Throwable::getCause)
                .limit(MAX_DEPTH)
                .anyMatch(cause -> cause.getMessage() != null
                        && message.contains(cause.getMessage())
                        && cause.getStackTrace().length > 0
                        && !Origin.isOwnCode(cause.getStackTrace()[0].getClassName()));
    }

    private static final class Shown extends Exception {
        Shown(String text, @Nullable Throwable cause) {
            super(text, cause);
        }

        @Override
        @SuppressWarnings("OverrideThrowableToString") // The text starts with the original's type.
        public String toString() {
            return String.valueOf(getMessage());
        }
    }
}
