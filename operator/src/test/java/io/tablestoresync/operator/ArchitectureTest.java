package io.tablestoresync.operator;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaCall;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.properties.HasName;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.syntax.ArchRuleDefinition;
import com.tngtech.archunit.library.Architectures;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import java.lang.reflect.Modifier;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT_PACKAGE = "io.tablestoresync.operator";

    /** A package may depend only on the packages of later entries. */
    private static final List<List<String>> LAYERS = List.of(
            List.of("datasource", "syncjob", "schedule", "metrics"),
            List.of("dependency"),
            List.of("reconcile"),
            List.of("observe", "resources"),
            List.of("policy"),
            List.of("status"));

    private static final DescribedPredicate<JavaClass> PLANNING_CODE = JavaClass.Predicates.resideInAnyPackage(
                    "..operator.datasource..",
                    "..operator.syncjob..",
                    "..operator.schedule..",
                    "..operator.resources..",
                    "..operator.policy..")
            .and(DescribedPredicate.not(JavaClass.Predicates.implement(Reconciler.class)));

    private static final JavaClasses OPERATOR = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void hasNoDependencyOnTablestoreOrSecrets() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "com.alicloud..", "com.aliyun..", "io.tablestoresync.worker..", "io.tablestoresync.emulator..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Secret.class)
                .check(OPERATOR);
    }

    @Test
    void packagesFollowLayers() {
        var layers = Architectures.layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .ensureAllClassesAreContainedInArchitecture()
                .layer("main")
                .definedBy(ROOT_PACKAGE);
        List<String> upperLayers = new ArrayList<>(List.of("main"));
        for (List<String> siblings : LAYERS) {
            for (String name : siblings) {
                layers = layers.layer(name)
                        .definedBy(ROOT_PACKAGE + "." + name + "..")
                        .whereLayer(name)
                        .mayOnlyBeAccessedByLayers(upperLayers.toArray(String[]::new));
            }
            upperLayers.addAll(siblings);
        }
        layers.whereLayer("main").mayNotBeAccessedByAnyLayer().check(OPERATOR);
    }

    @Test
    void planningCodeDoesNoIo() {
        DescribedPredicate<JavaClass> ioType = JavaClass.Predicates.belongToAnyOf(
                        KubernetesClient.class, HttpClient.class, Clock.class, InstantSource.class)
                .or(JavaClass.Predicates.resideInAPackage("io.javaoperatorsdk.."));
        DescribedPredicate<JavaClass> ioWrapper = DescribedPredicate.describe(
                "have a field of an I/O type",
                type -> type.getFields().stream().anyMatch(field -> ioType.test(field.getRawType())));

        noClasses()
                .that(PLANNING_CODE)
                .should()
                .dependOnClassesThat(ioType.or(ioWrapper))
                .orShould()
                .callMethod(Instant.class, "now")
                .check(OPERATOR);
    }

    /** A callback could hide I/O from the previous rule. */
    @Test
    void plannersReceiveValuesInsteadOfCallbacks() {
        DescribedPredicate<JavaClass> functionalInterface = DescribedPredicate.describe(
                "a functional interface",
                type -> type.isInterface()
                        && Stream.of(type.reflect().getMethods())
                                        .filter(method -> Modifier.isAbstract(method.getModifiers()))
                                        .count()
                                == 1);

        ArchRuleDefinition.noFields()
                .that()
                .areDeclaredInClassesThat(PLANNING_CODE)
                .should()
                .haveRawType(functionalInterface)
                .check(OPERATOR);
    }

    /** The client removes a resource from its indexes during an update. */
    @Test
    void usesNoCacheIndex() {
        noClasses()
                .should()
                .callMethodWhere(JavaCall.Predicates.target(HasName.Predicates.name("byIndex")))
                .check(OPERATOR);
    }
}
