package dev.millrace.streams;

import java.util.Locale;

/** What a DSL store keeps beside each value. */
public enum DslStoreFormat {
    /** Nothing. */
    PLAIN("PLAIN"),
    /** A timestamp. */
    TIMESTAMPED("TIMESTAMPED"),
    /** Headers and, except in a session store, a timestamp. */
    HEADERS("HEADERS");

    /** The format's name. */
    public final String name;

    DslStoreFormat(String name) {
        this.name = name;
    }

    /** The format of this name, in any case. */
    public static DslStoreFormat of(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }
}
