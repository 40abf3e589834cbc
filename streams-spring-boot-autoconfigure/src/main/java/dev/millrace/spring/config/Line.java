package dev.millrace.spring.config;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.util.StringUtils;

/**
 * One property under {@code streams}, as it was typed. Boot's binder cannot serve here: to it, the topics {@code
 * orders_v1} and {@code Orders-v1} are one name, and {@code shop.orders} is two.
 *
 * @param path the parts of the name after {@code streams}
 * @param text the value, with its placeholders unresolved
 * @param isVariable whether it is an environment variable, whose name has lost its letter case and punctuation
 */
record Line(
        String name,
        List<String> path,
        String text,
        boolean isVariable,
        @Nullable Origin origin) {
    private static final Pattern PART = Pattern.compile("\\[([^\\]]+)]|[^.\\[\\]]+");
    private static final Pattern LIST_INDEX = Pattern.compile("\\[\\d+]$");

    /** The lines of every source, those of the strongest source first. */
    static List<Line> allOf(ConfigurableEnvironment environment) {
        List<Line> lines = new ArrayList<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> enumerable) {
                lines.addAll(linesOf(enumerable));
            }
        }
        return lines;
    }

    private static Collection<Line> linesOf(EnumerablePropertySource<?> source) {
        boolean isVariable = source instanceof SystemEnvironmentPropertySource;
        Map<String, Line> lines = new LinkedHashMap<>();
        for (String name : source.getPropertyNames()) {
            String listName = LIST_INDEX.matcher(name).replaceFirst("");
            List<String> parts = split(isVariable ? listName.replace('_', '.').toLowerCase(Locale.ROOT) : listName);
            // A .properties file's byte-order mark, or a pasted no-break space, ends up in the key.
            if (parts.size() > 1 && parts.get(0).replaceAll("\\P{ASCII}", "").equalsIgnoreCase("streams")) {
                Line line = new Line(
                        listName,
                        parts.subList(1, parts.size()),
                        textOf(source.getProperty(name)),
                        isVariable,
                        OriginLookup.getOrigin(source, name));
                lines.merge(listName, line, Line::followedBy);
            }
        }
        return lines.values();
    }

    private static List<String> split(String name) {
        return PART.matcher(name)
                .results()
                .map(part -> (part.group(1) != null ? part.group(1) : part.group()).strip())
                .toList();
    }

    private static String textOf(@Nullable Object value) {
        if (value instanceof Collection<?> items) {
            return StringUtils.collectionToCommaDelimitedString(items);
        }
        return value == null ? "" : value.toString();
    }

    private Line followedBy(Line item) {
        return new Line(name, path, text + "," + item.text, isVariable, origin);
    }

    /** Those of the names that a part of this line stands for. */
    List<String> matches(String typed, Collection<String> names) {
        return names.stream()
                .filter(candidate ->
                        isVariable ? Spelling.bare(candidate).equals(Spelling.bare(typed)) : candidate.equals(typed))
                .toList();
    }

    /** The name and where it was set. It leaves out the value, which may be a secret. */
    @Override
    public String toString() {
        return origin == null || isVariable ? name : name + " (" + origin + ")";
    }
}
