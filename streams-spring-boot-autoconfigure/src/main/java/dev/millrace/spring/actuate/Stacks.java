package dev.millrace.spring.actuate;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds where a stalled thread stands. Taking stacks pauses the JVM, so only ask for such a thread's. */
final class Stacks {
    private static final Pattern PLATFORM = Pattern.compile("(java|jdk|sun)\\..*");

    private Stacks() {}

    static List<String> of(String thread) {
        return frames(thread).map(StackTraceElement::toString).toList();
    }

    /** The innermost frame outside the JDK. */
    static String blockingLine(String thread) {
        return frames(thread)
                .filter(frame -> !PLATFORM.matcher(frame.getClassName()).matches())
                .findFirst()
                .map(StackTraceElement::toString)
                .orElse("an unknown line");
    }

    private static Stream<StackTraceElement> frames(String thread) {
        return Thread.getAllStackTraces().entrySet().stream()
                .filter(entry -> entry.getKey().getName().equals(thread))
                .limit(1)
                .flatMap(entry -> Arrays.stream(entry.getValue()));
    }
}
