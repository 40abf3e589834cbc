package dev.millrace.streams.internal.plan;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A store or a repartition topic, with what tells it from others of its kind when its name has changed.
 *
 * @param name without the application's prefix
 * @param kind as {@link Role#kind}; empty where only the topic is known
 * @param subtopology matters only on disk, whose directories go by it, and is 0 otherwise
 * @param sources the user's topics above it
 * @param depth how many stores lie above it
 * @param below the user's topics and the named stores below it
 */
public record Asset(
        String name, Medium medium, String kind, int subtopology, Set<String> sources, int depth, Set<String> below) {
    private static final Pattern NUMBER = Pattern.compile("-[0-9]{10}");
    private static final int FIELDS = 7;

    /** Where its contents are between two runs. */
    public enum Medium {
        REPARTITION,
        CHANGELOG,
        /** The store is rebuilt from a source topic. */
        INPUT,
        /** The store has logging off. */
        DISK,
        /** The store starts empty each time. */
        MEMORY
    }

    /** One of which only the topic is known. */
    public static Asset unrecorded(String name, Medium medium) {
        return new Asset(name, medium, "", 0, Set.of(), 0, Set.of());
    }

    public static boolean looksGenerated(String name) {
        return NUMBER.matcher(name).find();
    }

    /** Its internal topic, if it has one. */
    public String topic(String applicationId) {
        return applicationId + "-" + name + (isTopic() ? "" : "-changelog");
    }

    boolean isTopic() {
        return medium == Medium.REPARTITION;
    }

    /** A store and a topic may have one name. */
    String id() {
        return (isTopic() ? "repartition topic \"" : "store \"") + name + "\"";
    }

    /** What is left of its id when the program's numbering changes. */
    String stem() {
        return NUMBER.matcher(id()).replaceAll("");
    }

    boolean isKindOf(Asset other) {
        return isTopic() == other.isTopic() && (kind.equals(other.kind) || kind.isEmpty() || other.kind.isEmpty());
    }

    boolean isNear(Asset other) {
        return kind.isEmpty()
                || !Collections.disjoint(sources, other.sources)
                || !Collections.disjoint(below, other.below);
    }

    String toLine() {
        return String.join(
                "\t",
                name,
                medium.name().toLowerCase(Locale.ROOT),
                kind,
                "sub-topology=" + subtopology,
                "from=" + String.join(",", new TreeSet<>(sources)),
                "depth=" + depth,
                "to=" + String.join(",", new TreeSet<>(below)));
    }

    /**
     * Reads what {@link #toLine} gave.
     *
     * @throws IllegalArgumentException if it is anything else
     */
    static Asset parse(String line) {
        String[] fields = line.split("\t", -1);
        if (fields.length != FIELDS) {
            throw new IllegalArgumentException("A line has %d fields, not %d.".formatted(fields.length, FIELDS));
        }
        return new Asset(
                fields[0],
                Medium.valueOf(fields[1].toUpperCase(Locale.ROOT)),
                fields[2],
                Integer.parseInt(valueOf(fields[3])),
                namesIn(fields[4]),
                Integer.parseInt(valueOf(fields[5])),
                namesIn(fields[6]));
    }

    /** A name or a pattern without the characters that set a line's parts apart. */
    static String plain(String text) {
        return text.replaceAll("[,\\p{Cntrl}]", "?");
    }

    private static String valueOf(String field) {
        return field.substring(field.indexOf('=') + 1);
    }

    private static Set<String> namesIn(String field) {
        return valueOf(field).isEmpty()
                ? Set.of()
                : Set.copyOf(List.of(valueOf(field).split(",", -1)));
    }
}
