package dev.millrace.streams.internal.core;

import java.util.regex.Pattern;

/** What the brokers accept as a topic's name. */
public final class TopicNames {
    public static final String RULE = "Use 1 to 249 ASCII letters, digits, '.', '_' or '-'.";

    private static final Pattern LEGAL = Pattern.compile("(?!\\.\\.?$)[a-zA-Z0-9._-]{1,249}");

    private TopicNames() {}

    public static boolean isLegal(String name) {
        return LEGAL.matcher(name).matches();
    }
}
