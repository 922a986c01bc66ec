package dev.larder.server;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The shape of the server and the modules under it.
class ArchitectureTest {
  private static final Pattern TEST_CLASSES =
      Pattern.compile(".*/target/[^/]*test[^/]*/.*|.*-tests\\.jar.*");
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !location.matches(TEST_CLASSES))
          .importPackages("dev.larder");

  @ParameterizedTest
  @CsvSource({
    "store, store",
    "resp, store resp",
    "lua, store lua",
    "engine, store resp lua engine",
    "server, store resp lua engine server"
  })
  void aModuleUsesOnlyThoseBelowIt(String module, String allowed) {
    String[] packages =
        Stream.of(allowed.split(" ")).map(ArchitectureTest::packagesOf).toArray(String[]::new);
    noClasses()
        .that()
        .resideInAPackage(packagesOf(module))
        .should()
        .dependOnClassesThat(
            resideInAPackage("dev.larder..").and(not(resideInAnyPackage(packages))))
        .check(CLASSES);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("dev.larder.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theEngineHasNoSocketsFilesOrThreads() {
    noClasses()
        .that()
        .resideInAPackage(packagesOf("engine"))
        .should()
        .dependOnClassesThat()
        .haveNameMatching(
            "java\\.net\\..*Socket.*|java\\.nio\\.(file|channels)\\..*|java\\.io\\.File.*|java\\.lang\\.Thread|io\\.netty\\..*")
        .check(CLASSES);
  }

  @Test
  void theEngineIsGivenItsTime() {
    noClasses()
        .that()
        .resideInAPackage(packagesOf("engine"))
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .check(CLASSES);
  }

  @Test
  void noStaticFieldChanges() {
    fields()
        .that()
        .areStatic()
        .and()
        .doNotHaveModifier(JavaModifier.SYNTHETIC)
        .should()
        .beFinal()
        .check(CLASSES);
  }

  private static String packagesOf(String module) {
    return "dev.larder." + module + "..";
  }
}
