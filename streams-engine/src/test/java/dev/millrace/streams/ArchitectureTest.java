package dev.millrace.streams;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String INTERNAL = "dev.millrace.streams.internal.";

    /** Lowest first. Each may import those before it. */
    private static final List<String> LAYERS = List.of(
            "core",
            "format",
            "tier",
            "state",
            "operator",
            "plan",
            "dsl",
            "task",
            "cluster",
            "group",
            "driver",
            "runtime");

    private static final Set<Class<?>> FACADES =
            Set.of(KafkaStreams.class, TopologyTestDriver.class, StreamsBuilder.class, Topology.class);
    private static final JavaClasses ENGINE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.millrace.streams");

    @Test
    void everyInternalPackageHasALayer() {
        assertThat(ENGINE.stream()
                        .map(JavaClass::getPackageName)
                        .filter(name -> name.startsWith(INTERNAL))
                        .map(name -> name.substring(INTERNAL.length()).split("\\.", -1)[0])
                        .distinct())
                .containsExactlyInAnyOrderElementsOf(LAYERS);
    }

    @Test
    void importsPointDown() {
        for (int layer = 0; layer < LAYERS.size() - 1; layer++) {
            String[] above = LAYERS.subList(layer + 1, LAYERS.size()).stream()
                    .map(name -> INTERNAL + name + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(INTERNAL + LAYERS.get(layer) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(above)
                    .check(ENGINE);
        }
    }

    @Test
    void nothingInternalCallsAFacade() {
        noClasses()
                .that()
                .resideInAPackage(INTERNAL + ".")
                .should()
                .accessClassesThat(DescribedPredicate.describe(
                        "are facades", type -> FACADES.stream().anyMatch(type::isEquivalentTo)))
                .check(ENGINE);
    }

    @Test
    void onlyTheTierKnowsRocksDb() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + "tier..")
                .and()
                .haveSimpleNameNotEndingWith("RocksDBConfigSetter")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.rocksdb..")
                .check(ENGINE);
    }

    @Test
    void restsOnThePublicApiOfKafkaClientsAlone() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.springframework..", "org.apache.kafka.streams..", "org.apache.kafka.clients..internals..")
                .check(ENGINE);
    }
}
