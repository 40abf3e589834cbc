package dev.millrace.streams.internal.dsl;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.millrace.streams.internal.core.Origin;
import dev.millrace.streams.internal.plan.Role;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Notes what each of the DSL's stores and topics is for, with the code that would give it an earlier name. */
final class Roles {
    private static final String REPARTITION = "-repartition";
    private static final Pattern NUMBERED = Pattern.compile("(.*-)([0-9]{10}).*");

    private final Set<String> generated = new HashSet<>();
    private final Map<String, Role> stores = new HashMap<>();
    private final Map<String, Role> topics = new HashMap<>();

    /** The number of a generated name that has this prefix and suffix, or -1. Given back, such a name is taken as it is. */
    static long numberIn(@Nullable String name, String prefix, String suffix) {
        Matcher parts = NUMBERED.matcher(requireNonNullElse(name, ""));
        return parts.matches() && parts.group().equals(prefix + "-" + parts.group(2) + suffix)
                ? Long.parseLong(parts.group(2))
                : -1;
    }

    static String numbered(String prefix, long number) {
        return String.format(Locale.ROOT, "%s-%010d", prefix, number);
    }

    /** Says that the name comes from the numbering, and gives it back. */
    String generated(String name) {
        generated.add(name);
        return name;
    }

    Map<String, Role> stores() {
        return stores;
    }

    Role ofTopic(String name) {
        return requireNonNull(topics.get(name), name);
    }

    void table(String store, String kind) {
        store(store, kind, old -> "name the store with Materialized.as(\"%s\")".formatted(old));
    }

    void suppression(String store) {
        store(store, "suppression", old -> "add withName(\"%s\") to the Suppressed".formatted(without(old, "-store")));
    }

    void graceBuffer(String store) {
        store(
                store,
                "join's grace period",
                old -> "name the join with Joined.as(\"%s\")".formatted(without(old, "-Buffer")));
    }

    /**
     * One of the stores of a join of streams.
     *
     * @param prefix that of its generated name
     * @param suffix what follows a name that the user gives
     * @param left the prefix of the left side's generated name, whose number is so much lower
     * @param supplier the call that gives this store a supplier, which can have any name; null if there is none
     */
    void joinStore(
            String store,
            String kind,
            String prefix,
            String suffix,
            String left,
            int offset,
            @Nullable String supplier) {
        store(store, kind, old -> {
            long number = numberIn(old, prefix, "-store");
            String name = number >= 0 ? numbered(left, number - offset) + "-store" : without(old, suffix);
            if (number >= 0 || !name.equals(old)) {
                return "name the join's stores with StreamJoined.as(\"%s\")".formatted(name);
            }
            return supplier == null
                    ? null
                    : "give StreamJoined.%s a window store named \"%s\"".formatted(supplier, old);
        });
    }

    /** A store or a topic of a foreign-key join. The function gives the join's name of that part's old one. */
    void foreignKeyPart(String name, boolean isTopic, String kind, UnaryOperator<String> joinName) {
        Function<String, @Nullable String> edit =
                old -> "name the join with TableJoined.as(\"%s\")".formatted(joinName.apply(old));
        (isTopic ? topics : stores).put(name, role(name, kind, edit, null));
    }

    /** The topic before an aggregation, which is named after the store unless the grouping has a name. */
    void grouping(String topic, String kind, @Nullable String namesake) {
        topics.put(topic, role(topic, kind, naming("name the grouping above with Grouped.as(\"%s\")"), namesake));
    }

    void repartition(String topic) {
        topic(topic, "name the repartition with Repartitioned.as(\"%s\")");
    }

    void beforeTable(String topic) {
        topic(topic, "give toTable Named.as(\"%s\")");
    }

    /** A join's own name for it would also name its nodes and stores, so the topic gets a step of its own. */
    void beforeJoin(String topic, String side) {
        topic(
                topic,
                "call repartition(Repartitioned.as(\"%s\")) on the join's " + side + " stream, with the join's serdes");
    }

    static String without(String name, String suffix) {
        return name.endsWith(suffix) ? name.substring(0, name.length() - suffix.length()) : name;
    }

    private void store(String name, String kind, Function<String, @Nullable String> edit) {
        stores.put(name, role(name, kind, edit, null));
    }

    private void topic(String name, String edit) {
        topics.put(name, role(name, "repartition", naming(edit), null));
    }

    private static Function<String, @Nullable String> naming(String edit) {
        return old -> edit.formatted(without(old, REPARTITION));
    }

    private Role role(String name, String kind, Function<String, @Nullable String> edit, @Nullable String namesake) {
        Matcher parts = NUMBERED.matcher(name);
        boolean isGenerated = parts.matches() && generated.contains(parts.group(1) + parts.group(2));
        return new Role(kind, Origin.ofCaller(), isGenerated, edit, namesake);
    }
}
