package dev.millrace.verification.differential;

import static org.assertj.core.api.Assertions.assertThat;

import dev.millrace.streams.StreamsConfig;
import dev.millrace.verification.differential.millrace.Calls;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Compares the two engines' public types by reflection. What Millrace lacks must be named in the migration page. */
class PublicApiTest {
    private static final String THEIRS = "org.apache.kafka.streams";
    private static final String OURS = "dev.millrace.streams";
    private static final Path PAGE = Path.of("../docs/migration.md");

    @Test
    void everyCurrentTypeAndMemberIsThereOrListed() throws Exception {
        List<Class<?>> types = new ArrayList<>(typesBeside(org.apache.kafka.streams.KafkaStreams.class));
        types.addAll(typesBeside(org.apache.kafka.streams.TopologyTestDriver.class));
        Map<String, List<String>> missing = new TreeMap<>();
        int compared = 0;
        for (Class<?> theirs : types) {
            String type = theirs.getName().substring(THEIRS.length() + 1).replace('$', '.');
            Class<?> ours = counterpartOf(theirs);
            if (ours == null) {
                missing.put(type.startsWith("processor.assignment.") ? "processor.assignment" : type, List.of());
                continue;
            }
            Set<String> present = membersOf(ours).map(PublicApiTest::signature).collect(Collectors.toSet());
            membersOf(ours)
                    .filter(member -> member.isSynthetic() || member.getDeclaringClass() != ours)
                    .forEach(inherited -> present.add(outline(inherited)));
            membersOf(Object.class).forEach(inherited -> present.add(outline(inherited)));
            for (Member member :
                    membersOf(theirs).filter(PublicApiTest::isCurrent).toList()) {
                compared++;
                if (!present.contains(signature(member)) && !present.contains(outline(member))) {
                    missing.computeIfAbsent(type + "#" + nameOf(member), absent -> new ArrayList<>())
                            .add(signature(member));
                }
            }
        }
        System.out.printf("Compared %d types and %d members.%n", types.size(), compared);
        assertThat(compared).isGreaterThan(1_000);
        for (String name : listed()) {
            missing.keySet()
                    .removeIf(absent ->
                            name.endsWith("*") ? absent.startsWith(name.replace("*", "")) : absent.equals(name));
        }
        assertThat(missing).isEmpty();
    }

    @TestFactory
    Stream<DynamicTest> helpersAndValueTypesAnswerAlike() {
        Map<String, String> ours = Calls.results();
        return DynamicTest.stream(
                dev.millrace.verification.differential.kafka.Calls.results().entrySet().stream(),
                Map.Entry::getKey,
                theirs -> assertThat(ours.get(theirs.getKey())).isEqualTo(theirs.getValue()));
    }

    @Test
    void everySettingIsTheEnginesOrAClientsAndIsDocumented() throws IOException {
        Set<String> keys =
                new TreeSet<>(org.apache.kafka.streams.StreamsConfig.configDef().names());
        Stream.of(ConsumerConfig.configNames(), ProducerConfig.configNames(), AdminClientConfig.configNames())
                .forEach(keys::removeAll);
        // The windowed serdes read these.
        keys.removeAll(Set.of("window.size.ms", "windowed.inner.class.serde"));
        // And the serde of lists reads these.
        keys.removeIf(key -> key.startsWith("default.list."));

        assertThat(keys).hasSizeGreaterThan(40).isSubsetOf(StreamsConfig.knownKeys());
        assertThat(Files.readString(PAGE.resolveSibling("settings.md")))
                .contains(keys.stream().map(key -> "`" + key + "`").toList());
    }

    /** The names in the first column of the page's table of what is left out. */
    private static List<String> listed() throws IOException {
        String section = Files.readString(PAGE).split("## Left out\n", 2)[1].split("\n## ", 2)[0];
        return section.lines()
                .filter(line -> line.startsWith("| `"))
                .flatMap(row -> Pattern.compile("`([^`]+)`")
                        .matcher(row.split("\\|", -1)[1])
                        .results())
                .map(name -> name.group(1))
                .toList();
    }

    private static List<Class<?>> typesBeside(Class<?> anchor) throws Exception {
        List<Class<?>> types = new ArrayList<>();
        try (JarFile jar = new JarFile(Path.of(anchor.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .toURI())
                .toFile())) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName().replace('/', '.');
                if (name.startsWith(THEIRS) && name.endsWith(".class") && !name.contains(".internals.")) {
                    Class<?> type = Class.forName(
                            name.substring(0, name.length() - ".class".length()), false, anchor.getClassLoader());
                    if (isCurrent(type)) {
                        types.add(type);
                    }
                }
            }
        }
        return types;
    }

    private static Class<?> counterpartOf(Class<?> theirs) {
        try {
            Class<?> ours = Class.forName(theirs.getName().replace(THEIRS, OURS), false, theirs.getClassLoader());
            return Modifier.isPublic(ours.getModifiers()) ? ours : null;
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    private static Stream<Member> membersOf(Class<?> type) {
        return Stream.of(type.getConstructors(), type.getMethods(), type.getFields())
                .<Member>flatMap(Stream::of);
    }

    /** Without generics, for an inherited method, whose type variables are its superclass's. */
    private static String outline(Member member) {
        return member instanceof Method method
                ? method.getName()
                        + Stream.of(method.getParameterTypes())
                                .map(PublicApiTest::show)
                                .toList()
                : signature(member);
    }

    private static boolean isCurrent(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && !type.isAnnotationPresent(Deprecated.class)
                && (type.getEnclosingClass() == null || isCurrent(type.getEnclosingClass()));
    }

    private static boolean isCurrent(Member member) {
        return !((AnnotatedElement) member).isAnnotationPresent(Deprecated.class) && !member.isSynthetic();
    }

    private static String nameOf(Member member) {
        return member instanceof Constructor ? "new" : member.getName();
    }

    /** With generics, but for the names of type variables, and for their bounds where those only allow null. */
    private static String signature(Member member) {
        String types = member instanceof Executable code
                ? Stream.of(code.getGenericParameterTypes())
                                .map(PublicApiTest::show)
                                .toList()
                        + (code.isVarArgs() ? "..." : "")
                : show(((Field) member).getGenericType());
        String result = member instanceof Method method ? " -> " + show(method.getGenericReturnType()) : "";
        return (Modifier.isStatic(member.getModifiers()) ? "static " : "") + nameOf(member) + " " + types + result;
    }

    private static String show(Type type) {
        if (type instanceof TypeVariable<?> variable) {
            return (variable.getGenericDeclaration() instanceof Class ? "T" : "M")
                    + List.of(variable.getGenericDeclaration().getTypeParameters())
                            .indexOf(variable);
        }
        if (type instanceof ParameterizedType generic) {
            return show(generic.getRawType())
                    + Stream.of(generic.getActualTypeArguments())
                            .map(PublicApiTest::show)
                            .toList();
        }
        if (type instanceof WildcardType range) {
            return range.getLowerBounds().length > 0
                    ? "? super " + show(range.getLowerBounds()[0])
                    : "? extends " + show(range.getUpperBounds()[0]);
        }
        if (type instanceof GenericArrayType array) {
            return show(array.getGenericComponentType()) + "[]";
        }
        Class<?> plain = (Class<?>) type;
        return plain.getName().contains(".streams.") ? plain.getSimpleName() : plain.getTypeName();
    }
}
