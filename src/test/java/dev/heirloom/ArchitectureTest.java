package dev.heirloom;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.heirloom.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final String ROOT = "dev.heirloom";

  /** Each layer, with those it may use. A layer is a package and what is below it. */
  private static final Map<String, String> LAYERS =
      Map.ofEntries(
          entry("type", "syntax"),
          entry("syntax", ""),
          entry("thrift", ""),
          entry("tls", ""),
          entry("model", "type syntax"),
          entry("store", "type model"),
          entry("rocks", "type model store"),
          entry("cql", "type syntax model store"),
          entry("gateway", "type syntax model store cql"),
          entry("access", "type model"),
          entry("server", "type syntax model"),
          entry("thriftapi", "type syntax  model store cql thrift access server"),
          entry("metrics", "type model store server"),
          entry("client", "type syntax  thrift tls"),
          entry("csv", "type syntax model thrift client"),
          entry("shell", "type syntax model thrift client"),
          entry("migrate", "type syntax model thrift client"),
          entry("tutorial", "type syntax model thrift client csv shell"));

  /** These put the layers together, so they may use any. */
  private static final Set<String> ASSEMBLY = Set.of(ROOT, ROOT + ".cli", ROOT + ".junit");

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
                .filter(type -> !ASSEMBLY.contains(type.getPackageName()))
                .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                .filter(use -> use.getTargetClass().getPackageName().startsWith(ROOT))
                .filter(use -> !mayUse(layer(use.getOriginClass()), layer(use.getTargetClass())))
                .map(Dependency::getDescription))
        .isEmpty();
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
    return LAYERS.containsKey(user)
        && (user.equals(used) || List.of(LAYERS.get(user).split(" ")).contains(used));
  }

  private static String layer(JavaClass type) {
    return LAYERS.keySet().stream()
        .filter(layer -> type.getBaseComponentType().getName().startsWith(ROOT + "." + layer + "."))
        .max(Comparator.comparing(String::length))
        .orElse(type.getPackageName());
  }
}
