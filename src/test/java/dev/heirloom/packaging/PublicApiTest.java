package dev.heirloom.packaging;

import static com.tngtech.archunit.core.domain.JavaModifier.PUBLIC;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.heirloom.Heirloom;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The packages that docs/testing.md calls public. */
class PublicApiTest {
  @Test
  void itsSignaturesNameNothingInternal() throws IOException {
    List<String> packages = documentedPackages();
    List<JavaMember> members =
        new ClassFileImporter()
                .withImportOption(location -> !location.contains("/dev/heirloom/thrift/"))
                .importUrl(Heirloom.class.getProtectionDomain().getCodeSource().getLocation())
                .stream()
                .filter(type -> packages.contains(type.getPackageName()) && isVisible(type))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(PUBLIC))
                .toList();
    assertThat(members)
        .isNotEmpty()
        .filteredOn(
            member ->
                member.getAllInvolvedRawTypes().stream()
                    .anyMatch(type -> isInternal(type.getBaseComponentType(), packages)))
        .map(JavaMember::getFullName)
        .isEmpty();
  }

  private static boolean isVisible(JavaClass type) {
    return type.getModifiers().contains(PUBLIC)
        && type.getEnclosingClass().map(PublicApiTest::isVisible).orElse(true);
  }

  private static boolean isInternal(JavaClass type, List<String> packages) {
    return type.getName().startsWith("dev.heirloom.") && !packages.contains(type.getPackageName());
  }

  private static List<String> documentedPackages() throws IOException {
    String section = Files.readString(Path.of("docs/testing.md")).split("## The public API")[1];
    Stream<String> listed =
        section
            .lines()
            .filter(line -> line.matches("\\| `[a-z]+` \\|.*"))
            .map(line -> "dev.heirloom." + line.split("`")[1]);
    return Stream.concat(Stream.of("dev.heirloom"), listed).toList();
  }
}
