package io.tablestoresync.emulator;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackagesOf(Emulator.class);

    @Test
    void dependsOnNoOtherModule() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("io.tablestoresync..")
                        .and(not(resideInAPackage("io.tablestoresync.emulator.."))))
                .check(CLASSES);
    }

    @Test
    void restrictsClientPackageToPublicSdk() {
        noClasses()
                .that()
                .resideInAPackage("..emulator.client..")
                .should()
                .dependOnClassesThat(resideInAPackage("io.tablestoresync..")
                        .and(not(resideInAPackage("..emulator.client..")))
                        .or(resideInAPackage("..tablestore.core..")))
                .check(CLASSES);
    }
}
