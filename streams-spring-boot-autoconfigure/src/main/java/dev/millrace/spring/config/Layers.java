package dev.millrace.spring.config;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Settings that are laid over each other, each with the origin of the value that won. */
final class Layers {
    final Map<String, Object> values = new HashMap<>();
    final Map<String, String> origins = new HashMap<>();

    void put(String key, Object value, String origin) {
        values.put(key, value);
        origins.put(key, origin);
    }

    /** Lets other code change the values, and credits it with what it changed. A null value removes its key. */
    void change(String origin, java.util.function.Consumer<Map<String, Object>> change) {
        Map<String, Object> before = new HashMap<>(values);
        change.accept(values);
        values.values().removeIf(Objects::isNull);
        values.forEach((key, value) -> {
            if (!value.equals(before.get(key))) {
                origins.put(key, origin);
            }
        });
    }
}
