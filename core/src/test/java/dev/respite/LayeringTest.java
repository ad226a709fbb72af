package dev.respite;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayeringTest {
    private static final List<String> LAYERS =
            List.of("dev.respite", "dev.respite.limit", "dev.respite.platform", "dev.respite.http");
    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.respite");

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void aPackageUsesOnlyThoseBelowItAndNoResilience4j(int layer) {
        List<String> forbidden = new ArrayList<>(LAYERS.subList(0, layer));
        forbidden.add("io.github.resilience4j..");

        noClasses()
                .that()
                .resideInAPackage(LAYERS.get(layer))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(forbidden.toArray(String[]::new))
                .check(CORE);
    }

    @Test
    void readingAReplyNeedsNoClock() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "dev.respite.platform",
                        "dev.respite.http",
                        "dev.respite.internal.rules",
                        "dev.respite.internal.platforms",
                        "dev.respite.internal.parse")
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Clock.class)
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CORE);
    }

    @Test
    void coreAndTheTestkitShareNoLogic() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.respite.testkit")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.respite.testkit")
                .check(CORE);
        noClasses()
                .that()
                .resideInAPackage("dev.respite.testkit")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(LAYERS.toArray(String[]::new))
                .check(CORE);
    }
}
