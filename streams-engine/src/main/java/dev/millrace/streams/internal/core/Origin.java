package dev.millrace.streams.internal.core;

import org.jspecify.annotations.Nullable;

/** The line of the user's source that declared a step or a store. */
public record Origin(@Nullable String file, int line) {
    /** The nearest caller outside the engine. */
    public static Origin ofCaller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> isUsers(frame.getDeclaringClass()))
                        .findFirst()
                        .map(frame -> new Origin(frame.getFileName(), frame.getLineNumber()))
                        .orElse(new Origin(null, -1)));
    }

    @Override
    public String toString() {
        return file == null ? "an unknown line" : file + ":" + line;
    }

    private static boolean isUsers(Class<?> type) {
        boolean engine = type.getName().startsWith("dev.millrace.streams.")
                && type.getProtectionDomain() == Origin.class.getProtectionDomain();
        return !engine && !type.getName().startsWith("java.");
    }
}
