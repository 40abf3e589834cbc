package dev.millrace.streams;

import java.util.Locale;

/** The values of {@code group.protocol}. Millrace runs only {@link #CLASSIC}, and refuses the other by name. */
public enum GroupProtocol {
    /** Tasks are placed by a member of the group. */
    CLASSIC,

    /** Tasks are placed by the broker. */
    STREAMS;

    /** The constant's name. */
    public final String name = name();

    /** The constant of this name, in any letter case. */
    public static GroupProtocol of(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }
}
