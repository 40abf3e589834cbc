package dev.millrace.streams.kstream;

import static java.util.Objects.requireNonNull;

import dev.millrace.streams.errors.TopologyException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The name of an operation's node, as {@code describe()} and error messages show it. It never names a store. */
public class Named implements NamedOperation<Named> {
    static final Named NONE = new Named((String) null);

    private static final Pattern LEGAL = Pattern.compile("[a-zA-Z0-9._-]{1,249}");

    /** Null for a generated name. */
    protected @Nullable String name;

    /** Copies. */
    protected Named(Named named) {
        this(requireNonNull(named, "named").name);
    }

    /** Checks the name, unless it is null. */
    protected Named(@Nullable String name) {
        if (name != null) {
            validate(name);
        }
        this.name = name;
    }

    /**
     * Names an operation.
     *
     * @throws TopologyException unless the name could be a topic's
     */
    public static Named as(String name) {
        return new Named(requireNonNull(name, "name"));
    }

    @Override
    public Named withName(String name) {
        return new Named(name);
    }

    /** Refuses a name that could not be part of a topic's. */
    protected static void validate(String name) {
        if (!LEGAL.matcher(name).matches() || name.equals(".") || name.equals("..")) {
            throw new TopologyException(
                    ("The name \"%s\" is illegal, since names become parts of topics' names. Use 1 to 249"
                                    + " ASCII letters, digits, '.', '_' or '-', other than \".\" and \"..\".")
                            .formatted(name));
        }
    }
}
