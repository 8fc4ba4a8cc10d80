package io.tablestoresync.worker;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import io.tablestoresync.worker.app.Worker;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Enforces the layout that docs/architecture.md describes. */
class ArchitectureTest {
    private static final String ROOT = "io.tablestoresync.worker.";
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importUrl(Worker.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void usesNeitherKubernetesNorOperatorNorEmulator() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.fabric8..",
                        "io.javaoperatorsdk..",
                        "io.tablestoresync.api.resource..",
                        "io.tablestoresync.operator..",
                        "io.tablestoresync.emulator..")
                .check(CLASSES);
    }

    @Test
    void layersApplicationOverConnectorOverEngine() {
        assertLayers("", "app..", "tablestore..", "engine..");
    }

    @Test
    void layersEnginePackages() {
        assertLayers("engine.", "job", "run", "task", "history", "state transform", "connector", "concurrent");
    }

    @Test
    void layersTablestorePackages() {
        assertLayers("tablestore.", "wide timeseries statestore", "stream", "table", "codec", "client");
    }

    @Test
    void keepsTablestoreSdkOutOfEngine() {
        noClasses()
                .that()
                .resideInAPackage(ROOT + "engine..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("com.alicloud..", "com.aliyun..")
                .check(CLASSES);
    }

    @Test
    void usesSdkClientsOnlyInSelftest() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + "app.selftest")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("com\\.alicloud\\..*(Client|RetryStrategy|Writer)")
                .check(CLASSES);
    }

    @Test
    void hasNoPackageCycles() {
        slices().matching(ROOT + "(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void hasNoClassCyclesInEngine() {
        SliceAssignment topLevelClasses = new SliceAssignment() {
            @Override
            public SliceIdentifier getIdentifierOf(JavaClass type) {
                return type.getName().startsWith(ROOT + "engine.")
                        ? SliceIdentifier.of(type.getName().replaceAll("\\$.*", ""))
                        : SliceIdentifier.ignore();
            }

            @Override
            public String getDescription() {
                return "the engine's top-level classes";
            }
        };
        slices().assignedFrom(topLevelClasses).should().beFreeOfCycles().check(CLASSES);
    }

    /** Each layer is a space-separated list of packages, which may use only those of later layers. */
    private static void assertLayers(String prefix, String... layers) {
        List<String> all = Arrays.stream(layers)
                .flatMap(layer -> Arrays.stream(layer.split(" ")))
                .toList();
        classes()
                .that()
                .resideInAPackage(ROOT + prefix + "*..")
                .should()
                .resideInAnyPackage(qualify(prefix, all))
                .check(CLASSES);
        int end = 0;
        for (String layer : layers) {
            List<String> packages = List.of(layer.split(" "));
            end += packages.size();
            for (String name : packages) {
                List<String> forbidden = all.stream()
                        .limit(end)
                        .filter(other -> !other.equals(name))
                        .toList();
                if (!forbidden.isEmpty()) {
                    noClasses()
                            .that()
                            .resideInAPackage(ROOT + prefix + name)
                            .should()
                            .dependOnClassesThat()
                            .resideInAnyPackage(qualify(prefix, forbidden))
                            .check(CLASSES);
                }
            }
        }
    }

    private static String[] qualify(String prefix, List<String> packages) {
        return packages.stream().map(name -> ROOT + prefix + name).toArray(String[]::new);
    }
}
