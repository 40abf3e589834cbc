package dev.millrace.streams.internal.core;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The line of the user's source that declared a step or a store. */
public record Origin(@Nullable String file, int line) {
    private static final Set<List<String>> MAKERS = ConcurrentHashMap.newKeySet();

    /** The nearest caller outside the engine. */
    public static Origin ofCaller() {
        return StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                .walk(frames -> frames.filter(frame -> isUsers(frame.getDeclaringClass()))
                        .findFirst()
                        .map(Origin::at)
                        .orElse(new Origin(null, -1)));
    }

    @Override
    public String toString() {
        return file == null ? "an unknown line" : file + ":" + line;
    }

    /** Whether the class has the same maker as code that has declared a step, and so is no library's. */
    public static boolean isOwnCode(String className) {
        return MAKERS.contains(makerOf(className));
    }

    private static Origin at(StackWalker.StackFrame frame) {
        MAKERS.add(makerOf(frame.getClassName()));
        return new Origin(frame.getFileName(), frame.getLineNumber());
    }

    /** The first two parts of the class's package. */
    private static List<String> makerOf(String className) {
        List<String> parts = List.of(className.split("\\.", -1));
        return parts.subList(0, Math.min(2, parts.size() - 1));
    }

    private static boolean isUsers(Class<?> type) {
        boolean engine = type.getName().startsWith("dev.millrace.streams.")
                && type.getProtectionDomain() == Origin.class.getProtectionDomain();
        return !engine && !type.getName().startsWith("java.");
    }
}
