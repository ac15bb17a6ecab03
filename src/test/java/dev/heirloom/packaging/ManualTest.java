package dev.heirloom.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ManualTest {
  private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)#]*)#?([^)]*)\\)");
  private static final Pattern CODE = Pattern.compile("(?s)```(?:java|xml)\n(.*?)```");

  static List<Path> pages() throws IOException {
    try (Stream<Path> top = Files.list(Path.of("."));
        Stream<Path> docs = Files.list(Path.of("docs"))) {
      return Stream.concat(top, docs).filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  @ParameterizedTest
  @MethodSource("pages")
  void linksLeadToFilesAndHeadings(Path page) throws IOException {
    for (var link : RELATIVE_LINK.matcher(prose(page).replaceAll("`.*?`", "")).results().toList()) {
      Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
      assertThat(target).as("a link in %s", page).exists();
      if (!link.group(2).isEmpty()) {
        assertThat(anchors(target))
            .as("headings of %s, for %s", target, page)
            .contains(link.group(2));
      }
    }
  }

  @Test
  void theCodeOnThePageAboutTestingIsFromTheExample() throws IOException {
    StringBuilder example = new StringBuilder();
    for (String file :
        List.of(
            "hector-test/pom.xml",
            "hector-test/src/test/java/com/example/AtlasTest.java",
            "hector-test/src/test/java/com/example/WithoutTheExtensionTest.java",
            "java8-test/src/test/java/com/example/CitiesTest.java")) {
      example.append(Files.readString(Path.of("examples", file)));
    }
    assertThat(CODE.matcher(Files.readString(Path.of("docs/testing.md"))).results())
        .isNotEmpty()
        .allSatisfy(code -> assertThat(example).containsIgnoringWhitespaces(code.group(1)));
  }

  private static String prose(Path page) throws IOException {
    return Files.readString(page).replaceAll("(?s)```.*?```", "");
  }

  /** As GitHub makes them. */
  private static List<String> anchors(Path page) throws IOException {
    return prose(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(line -> line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip())
        .map(heading -> heading.replace(' ', '-'))
        .toList();
  }
}
