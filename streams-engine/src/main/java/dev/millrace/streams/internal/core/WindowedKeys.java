package dev.millrace.streams.internal.core;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.utils.Utils;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a windowed key on a topic: the inner key, then the window's start, or for a session its end and start.
 */
public final class WindowedKeys {
    private static final String SERDE_KEY = "windowed.inner.class.serde";

    private WindowedKeys() {}

    /** The half that the code gave, or else a new, configured one from the first of the two settings that is set. */
    public static <T> T inner(
            @Nullable T given,
            Map<String, ?> configs,
            String key,
            Class<?> contract,
            Function<Serde<?>, ?> half,
            Consumer<T> configure) {
        Object direct = configs.get(key);
        Object serde = configs.get(SERDE_KEY);
        if (direct == null && serde == null) {
            if (given == null) {
                throw new IllegalArgumentException(
                        "A windowed serde needs one for its inner key. Pass it to the constructor, or set " + key
                                + ".");
            }
            return given;
        }
        Object made = direct != null ? instance(key, direct) : instance(SERDE_KEY, requireNonNull(serde));
        Object found = made instanceof Serde<?> whole ? half.apply(whole) : made;
        if (!contract.isInstance(found)) {
            throw new ConfigException(
                    direct != null ? key : SERDE_KEY,
                    made.getClass().getName(),
                    "Name a Serde or a " + contract.getSimpleName() + ".");
        }
        @SuppressWarnings("unchecked") // The settings name a class; its type argument cannot be checked.
        T named = (T) found;
        if (given == null) {
            configure.accept(named);
            return named;
        }
        if (given.getClass() != named.getClass()) {
            throw new IllegalArgumentException(
                    "A windowed serde was constructed with %s, but the settings name %s. Remove one of them."
                            .formatted(
                                    given.getClass().getName(), named.getClass().getName()));
        }
        return given;
    }

    /** The inner half, which must be there by now. */
    public static <T> T require(@Nullable T inner) {
        return requireNonNull(
                inner, "This windowed serde has none for its inner key. Pass one to its constructor, or configure it.");
    }

    /** The bytes before a suffix of this size. */
    public static byte[] innerKey(byte[] data, int suffix) {
        if (data.length < suffix) {
            throw new SerializationException(
                    "A windowed key has at least %d bytes, but this one has %d.".formatted(suffix, data.length));
        }
        return Arrays.copyOf(data, data.length - suffix);
    }

    private static Object instance(String key, Object name) {
        return Utils.newInstance((Class<?>) ConfigDef.parseType(key, name, ConfigDef.Type.CLASS), Object.class);
    }
}
