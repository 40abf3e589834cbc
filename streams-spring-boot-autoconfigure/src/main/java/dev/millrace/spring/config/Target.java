package dev.millrace.spring.config;

import dev.millrace.streams.SerdeCatalog.Place;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a path under {@code streams}, or under {@code streams.topologies.<bean>}, sets. */
sealed interface Target {
    /** A key of ours. */
    record Single(Key key) implements Target {}

    /** A key of the engine or a client, under {@code properties}. */
    record Property(String key) implements Target {}

    /** One half of a topic's or a store's serdes. */
    record SerdeOf(Place place, String name, boolean isKey) implements Target {
        String path() {
            return "serdes.%s.%s.%s"
                    .formatted(place == Place.TOPIC ? "topics" : "stores", name, isKey ? "key" : "value");
        }
    }

    static Optional<Target> of(List<String> path) {
        if (path.size() > 1 && is(path.get(0), "properties")) {
            return Optional.of(new Property(join(path, 1, path.size())));
        }
        String typed = String.join(".", path);
        for (SerdeOf serde : serdesLike(path)) {
            if (is(path.get(0), "serdes") && is(typed, serde.path())) {
                return Optional.of(serde);
            }
        }
        return Key.spelt(typed).map(Single::new);
    }

    /** The paths that a misspelt one may have meant. */
    static List<String> pathsLike(List<String> path) {
        List<String> paths = new ArrayList<>();
        for (Key key : Key.values()) {
            paths.add(key.path);
        }
        if (path.size() > 1) {
            paths.add("properties." + join(path, 1, path.size()));
        }
        serdesLike(path).forEach(serde -> paths.add(serde.path()));
        if (path.size() > 2) {
            // The last part may be the end of a name, with "key" or "value" left out.
            paths.add(new SerdeOf(Place.TOPIC, join(path, 2, path.size()), false).path());
            paths.add(new SerdeOf(Place.STORE, join(path, 2, path.size()), false).path());
        }
        return paths;
    }

    private static List<SerdeOf> serdesLike(List<String> path) {
        List<SerdeOf> serdes = new ArrayList<>();
        if (path.size() > 3) {
            for (Place place : Place.values()) {
                serdes.add(new SerdeOf(place, join(path, 2, path.size() - 1), true));
                serdes.add(new SerdeOf(place, join(path, 2, path.size() - 1), false));
            }
        }
        return serdes;
    }

    private static boolean is(String typed, String name) {
        return Spelling.bare(typed).equals(Spelling.bare(name));
    }

    private static String join(List<String> path, int from, int to) {
        return String.join(".", path.subList(from, to));
    }
}
