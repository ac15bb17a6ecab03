package dev.heirloom.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.heirloom.testing.Finished;
import dev.heirloom.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher, and what {@code mvn package} makes, used from outside the checkout. */
class PackageIT {
  private static final String VERSION = System.getProperty("heirloom.version");
  private static final Path TARGET = Project.ROOT.resolve("target");

  @TempDir static Path elsewhere;
  private static Path home;

  @BeforeAll
  static void unpack() throws Exception {
    Path opt = Files.createDirectory(elsewhere.resolve("with a space"));
    Path archive = TARGET.resolve("heirloom-" + VERSION + ".tar.gz");
    assertThat(run(Map.of(), "tar", "-xzf", archive, "-C", opt).status()).isZero();
    home = opt.resolve("heirloom-" + VERSION);
  }

  @Test
  void theArchiveRunsTheTutorialThroughASymbolicLink() throws Exception {
    Path link = Files.createSymbolicLink(elsewhere.resolve("link"), home.resolve("bin/heirloom"));
    assertTutorial(run(Map.of(), link, "tutorial"));
  }

  @Test
  void theJarRunsTheTutorialAlone() throws Exception {
    assertTutorial(run(Map.of(), Project.JAVA, "-jar", TARGET.resolve("heirloom.jar"), "tutorial"));
  }

  @Test
  void theArchiveHasLicencesAndAUnit() {
    assertThat(home.resolve("licenses/THIRD-PARTY.txt")).content().contains("RocksDB", "Thrift");
    assertThat(home.resolve("licenses/libthrift/META-INF/NOTICE.txt")).isNotEmptyFile();
    assertThat(home.resolve("systemd/heirloom.service")).content().contains("bin/heirloom serve");
  }

  @Test
  void optionsOverrideTheLaunchersOwn() throws Exception {
    var options = Map.of("HEIRLOOM_OPTS", "-XX:+UseG1GC -XX:+PrintCommandLineFlags");
    assertThat(run(options, home.resolve("bin/heirloom"), "--version").out())
        .contains("+UseG1GC", "Heirloom " + VERSION)
        .doesNotContain("+UseSerialGC");
  }

  @Test
  void aServersHeapIsBoundedUnlessTheUserSizesIt() throws Exception {
    assertThat(flagsOfServer("")).contains("MaxHeapSize=" + (640 << 20));
    assertThat(flagsOfServer("-Xmx64m")).contains("MaxHeapSize=" + (64 << 20), "Usage:");
  }

  @Test
  void aWrongJavaHomeIsOneLine() throws Exception {
    Finished failure = run(Map.of("JAVA_HOME", elsewhere.toString()), home.resolve("bin/heirloom"));
    assertThat(failure.status()).isEqualTo(1);
    assertThat(failure.err()).hasLineCount(1).contains("JAVA_HOME");
  }

  /** Maven fails on this checkout, which shows when the launcher calls it. */
  @Test
  void aCheckoutIsBuiltOnlyWhenItsJarIsStale() throws Exception {
    Path checkout = elsewhere.resolve("checkout");
    for (String directory : List.of("cli", "data", "src/main", "target", "thrift")) {
      Files.createDirectories(checkout.resolve(directory));
    }
    Files.createFile(checkout.resolve("cli/tutorial.cli"));
    Path pom = Files.createFile(checkout.resolve("pom.xml"));
    Path launcher = Files.copy(home.resolve("bin/heirloom"), checkout.resolve("cli/heirloom"));
    Files.copy(home.resolve("lib/heirloom.jar"), checkout.resolve("target/heirloom.jar"));
    assertThat(run(Map.of(), launcher, "--version"))
        .isEqualTo(new Finished(0, "Heirloom " + VERSION + "\n", ""));

    Files.setLastModifiedTime(pom, FileTime.from(Instant.now().plusSeconds(60)));
    Finished stale = run(Map.of(), launcher, "--version");
    assertThat(stale.status()).isEqualTo(1);
    assertThat(stale.err()).contains("heirloom: building", "heirloom: the build failed");
  }

  @Test
  void theLibraryHoldsNothingOutsideItsOwnPackage() throws IOException {
    try (ZipFile library = new ZipFile(TARGET.resolve("heirloom-" + VERSION + ".jar").toFile())) {
      assertThat(library.stream().filter(entry -> !entry.isDirectory()).map(ZipEntry::getName))
          .contains("dev/heirloom/Heirloom.class", "dev/heirloom/internal/thrift/TException.class")
          .allMatch(name -> name.matches("dev/heirloom/(?!cli/).*|META-INF/(maven/.*|[A-Z.txt]+)"));
    }
  }

  @Test
  void theLibraryHoldsOnlyClassesThatCanRunFromIt() throws IOException {
    try (JarFile jar = new JarFile(TARGET.resolve("heirloom-" + VERSION + ".jar").toFile())) {
      JavaClasses classes =
          new ClassFileImporter()
              .withImportOption(place -> !place.contains("/internal/"))
              .importJar(jar);
      assertThat(
              classes.stream()
                  .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                  .map(use -> use.getTargetClass().getBaseComponentType())
                  .filter(used -> !used.isPrimitive())
                  .map(JavaClass::getName)
                  .filter(
                      name ->
                          !name.matches(
                              "(javax?|com\\.sun|org\\.(w3c|xml|rocksdb|slf4j|jspecify|junit))\\..*"))
                  .distinct())
          .isNotEmpty()
          .allMatch(name -> jar.getEntry(name.replace('.', '/') + ".class") != null);
    }
  }

  private static String flagsOfServer(String chosen) throws Exception {
    var options = Map.of("HEIRLOOM_OPTS", chosen + " -XX:+PrintCommandLineFlags");
    return run(options, home.resolve("bin/heirloom"), "serve", "--help").out();
  }

  private static void assertTutorial(Finished tutorial) {
    assertThat(tutorial.err()).isEmpty();
    assertThat(tutorial.status()).isZero();
    assertThat(tutorial.out()).containsSubsequence("2972", "413", "21", "17");
  }

  private static Finished run(Map<String, String> environment, Object... words) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(List.of(words).stream().map(Object::toString).toList());
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    command.environment().putAll(environment);
    return Finished.run(command.directory(elsewhere.toFile()));
  }
}
