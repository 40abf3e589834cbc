package dev.millrace.streams.state;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Turns the API's times into milliseconds, and names the argument that cannot be. */
final class Millis {
    private Millis() {}

    static long of(@Nullable Instant time, String argument) {
        if (time == null) { throw new IllegalArgumentException(argument + " is null. Give it a time."); }
        try { return time.toEpochMilli(); } catch (ArithmeticException e) {
            throw new IllegalArgumentException("%s is %s, which is too far away to count in milliseconds.".formatted(argument, time), e);
        }
    }

    static long of(@Nullable Duration length, String argument) {
        if (length == null || length.isNegative()) { throw new IllegalArgumentException("%s is %s. Give it a length of zero or more.".formatted(argument, length)); }
        try { return length.toMillis(); } catch (ArithmeticException e) {
            throw new IllegalArgumentException("%s is %s, which is too long to count in milliseconds.".formatted(argument, length), e);
        }
    }
}
