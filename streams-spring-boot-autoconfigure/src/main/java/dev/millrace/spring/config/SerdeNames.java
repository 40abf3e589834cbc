package dev.millrace.spring.config;

import static java.util.Map.entry;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.json.JsonMapper;

/** Makes the serde that a setting names: a built-in, {@code json:<type>}, {@code bean:<name>} or a class. */
final class SerdeNames {
    private static final Pattern CLASS_NAME = Pattern.compile("[^<>,]+");

    private static final Map<String, Supplier<Serde<?>>> BUILT_IN = Map.ofEntries(
            entry("string", Serdes::String),
            entry("long", Serdes::Long),
            entry("int", Serdes::Integer),
            entry("integer", Serdes::Integer),
            entry("short", Serdes::Short),
            entry("double", Serdes::Double),
            entry("float", Serdes::Float),
            entry("boolean", Serdes::Boolean),
            entry("uuid", Serdes::UUID),
            entry("bytes", Serdes::ByteArray),
            entry("bytearray", Serdes::ByteArray),
            entry("bytebuffer", Serdes::ByteBuffer),
            entry("void", Serdes::Void));

    private final ConfigurableListableBeanFactory beans;
    private final Supplier<JsonMapper> mapper;

    SerdeNames(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
        this.mapper = SingletonSupplier.of(
                () -> beans.getBeanProvider(JsonMapper.class).getIfUnique(JsonMapper::shared));
    }

    /**
     * A source of configured serdes. One that is named by its class is new each time, as it may not be thread-safe.
     *
     * @throws IllegalArgumentException with the remedy, if the text names no serde
     */
    Supplier<Serde<?>> resolve(String text, Map<String, Object> settings, boolean isKey) {
        String[] parts = text.split(":", 2);
        String argument = parts.length == 2 ? parts[1].strip() : "";
        return switch (parts[0].strip().toLowerCase(Locale.ROOT)) {
            case "json" -> shared(json(argument.isEmpty() ? Object.class.getName() : argument));
            case "bean" -> shared(bean(argument));
            default -> {
                Supplier<Serde<?>> fresh = builtInOrClass(text);
                yield () -> {
                    Serde<?> serde = fresh.get();
                    serde.configure(settings, isKey);
                    return serde;
                };
            }
        };
    }

    private static Supplier<Serde<?>> shared(Serde<?> serde) {
        return () -> serde;
    }

    private Serde<?> json(String type) {
        String canonical = CLASS_NAME
                .matcher(type.replaceAll("\\s", ""))
                .replaceAll(name -> Matcher.quoteReplacement(load(name.group()).getName()));
        JsonMapper json = mapper.get();
        return new JsonSerde(
                json,
                json.getTypeFactory()
                        .withClassLoader(beans.getBeanClassLoader())
                        .constructFromCanonical(canonical));
    }

    private Serde<?> bean(String name) {
        if (beans.containsBean(name) && beans.getBean(name) instanceof Serde<?> serde) {
            return serde;
        }
        throw new IllegalArgumentException("No Serde bean is called \"%s\". %s"
                .formatted(name, Spelling.suggest(name, List.of(beans.getBeanNamesForType(Serde.class)))));
    }

    private Supplier<Serde<?>> builtInOrClass(String text) {
        Supplier<Serde<?>> builtIn = BUILT_IN.get(Spelling.bare(text));
        if (builtIn != null) {
            return builtIn;
        }
        if (!text.contains(".")) {
            throw new IllegalArgumentException(
                    "%s A serde is json:<type>, bean:<name>, a serde's class name, or one of %s."
                            .formatted(Spelling.suggest(text, BUILT_IN.keySet()), new TreeSet<>(BUILT_IN.keySet())));
        }
        Class<?> type = load(text);
        if (!Serde.class.isAssignableFrom(type)) {
            throw new IllegalArgumentException(
                    "That class is not a Serde. For its JSON, write \"json:%s\".".formatted(text));
        }
        return () -> (Serde<?>) BeanUtils.instantiateClass(type);
    }

    private Class<?> load(String name) {
        try {
            return ClassUtils.forName(name, beans.getBeanClassLoader());
        } catch (ClassNotFoundException e) {
            throw new IllegalArgumentException(
                    "There is no class %s. Give its full name, with the package.".formatted(name), e);
        }
    }
}
