package dev.heirloom;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.heirloom.store.Store;
import dev.heirloom.testing.Project;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "dev.heirloom";

  /**
   * Each layer of the manual's table, with all that it may use. A layer includes its subpackages.
   */
  private static final Map<String, Set<String>> LAYERS = readLayers();

  private static final List<String> OPTIONAL_LIBRARIES =
      List.of(
          "ch.qos.logback",
          "com.datastax",
          "io.micrometer",
          "io.netty",
          "io.prometheus",
          "me.tongfei",
          "org.jline",
          "picocli");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/dev/heirloom/thrift/"))
          .importUrl(Store.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void layersUseOnlyThoseBelowThem() {
    assertThat(
            CLASSES.stream()
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                .filter(use -> !mayUse(layer(use.getOriginClass()), layer(use.getTargetClass())))
                .map(Dependency::getDescription))
        .isEmpty();
  }

  @Test
  void theTableListsEveryPackage() {
    assertThat(
            Stream.concat(CLASSES.stream().map(ArchitectureTest::layer), Stream.of("thrift"))
                .distinct())
        .containsExactlyInAnyOrderElementsOf(LAYERS.keySet());
  }

  @Test
  void noTwoClassesShareAName() {
    assertThat(
            CLASSES.stream()
                .filter(
                    type ->
                        type.isTopLevelClass() && !type.getPackageName().equals(ROOT + ".client"))
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void theLibraryReachesNeitherAnOptionalDependencyNorTheCommandLine() {
    Deque<JavaClass> pending = new ArrayDeque<>();
    CLASSES.stream()
        .filter(type -> type.getPackageName().matches(ROOT + "(\\.client|\\.junit)?"))
        .forEach(pending::add);
    assertThat(pending).isNotEmpty();
    Set<JavaClass> reached = new HashSet<>(pending);
    List<String> faults = new ArrayList<>();
    while (!pending.isEmpty()) {
      for (Dependency use : pending.remove().getDirectDependenciesFromSelf()) {
        JavaClass target = use.getTargetClass().getBaseComponentType();
        if (Stream.concat(OPTIONAL_LIBRARIES.stream(), Stream.of(ROOT + ".cli."))
            .anyMatch(target.getName()::startsWith)) {
          faults.add(use.getDescription());
        } else if (CLASSES.contain(target.getName()) && reached.add(target)) {
          pending.add(target);
        }
      }
    }
    assertThat(faults).isEmpty();
  }

  @Test
  void staticFieldsAreFinal() {
    fields().that().areStatic().should().beFinal().check(CLASSES);
  }

  @Test
  void staticFieldsHoldNothingMadeToBeChanged() {
    DescribedPredicate<JavaClass> mutable =
        resideInAPackage("java.util.concurrent.atomic..")
            .or(assignableTo("java.util.concurrent.ConcurrentMap"))
            .or(assignableTo("java.util.concurrent.Executor"))
            .or(assignableTo("com.github.benmanes.caffeine.cache.Cache"));
    fields().that().areStatic().should().notHaveRawType(mutable).check(CLASSES);
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(
            CLASSES.stream()
                .map(JavaClass::getPackage)
                .filter(found -> !found.isAnnotatedWith(NullMarked.class))
                .map(found -> found.getName())
                .distinct())
        .isEmpty();
  }

  private static boolean mayUse(String user, String used) {
    return LAYERS.getOrDefault(user, Set.of()).contains(used);
  }

  private static String layer(JavaClass type) {
    String name = type.getBaseComponentType().getPackageName();
    return name.equals(ROOT) ? "Heirloom" : name.split("\\.")[2];
  }

  private static Map<String, Set<String>> readLayers() {
    Map<String, Set<String>> layers = new HashMap<>();
    Matcher row =
        Pattern.compile("(?m)^\\| `(\\w+)` \\|[^|]*\\|([^|]*)\\|$")
            .matcher(Project.read("docs/architecture.md"));
    while (row.find()) {
      Set<String> allowed = new HashSet<>(Set.of(row.group(1)));
      for (String used :
          Pattern.compile("\\w+")
              .matcher(row.group(2))
              .results()
              .map(MatchResult::group)
              .toList()) {
        assertThat(layers).as("the rows above " + row.group(1)).containsKey(used);
        allowed.addAll(layers.get(used));
      }
      layers.put(row.group(1), allowed);
    }
    return layers;
  }
}
