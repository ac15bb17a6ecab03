package dev.heirloom.forked;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

/** Finds a Java that is new enough for the server. */
final class JavaFinder {
  private static final int OLDEST = 17;
  private static final String PROPERTY = "heirloom.java.home";
  private static final String VARIABLE = "HEIRLOOM_JAVA_HOME";
  private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(\\d{1,4}).*");

  private final Properties system;
  private final Map<String, String> environment;

  JavaFinder(Properties system, Map<String, String> environment) {
    this.system = system;
    this.environment = environment;
  }

  /**
   * The {@code java} command to run. A Java that the user chose is never passed over for another.
   */
  Path find(@Nullable Path chosenInCode) {
    String chosen =
        chosenInCode == null
            ? system.getProperty(PROPERTY, environment.get(VARIABLE))
            : chosenInCode.toString();
    if (chosen != null && !isNewEnough(chosen)) {
      throw new IllegalStateException(
          "Heirloom needs Java " + OLDEST + " or newer, and " + chosen + " is not the home of one");
    }
    Stream<@Nullable String> candidates =
        Stream.of(chosen, system.getProperty("java.home"), environment.get("JAVA_HOME"));
    String home =
        candidates.filter(JavaFinder::isNewEnough).findFirst().orElseGet(this::fromToolchains);
    return Paths.get(home, "bin", "java");
  }

  private String fromToolchains() {
    Path file = Paths.get(system.getProperty("user.home"), ".m2", "toolchains.xml");
    return (Files.exists(file) ? homesIn(file) : Stream.<String>empty())
        .filter(JavaFinder::isNewEnough)
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalStateException(
                    "Heirloom needs Java "
                        + OLDEST
                        + " or newer for its own JVM: set "
                        + VARIABLE
                        + " or -D"
                        + PROPERTY
                        + " to its home, or list it in "
                        + file));
  }

  private Stream<String> homesIn(Path toolchains) {
    try {
      NodeList homes =
          (NodeList)
              XPathFactory.newInstance()
                  .newXPath()
                  .evaluate(
                      "//*[local-name()='jdkHome']",
                      new InputSource(toolchains.toUri().toString()),
                      XPathConstants.NODESET);
      return IntStream.range(0, homes.getLength())
          .mapToObj(i -> expand(homes.item(i).getTextContent().trim()));
    } catch (XPathExpressionException e) {
      throw new IllegalStateException("Cannot read " + toolchains + ": " + e.getMessage(), e);
    }
  }

  /** Maven lets a toolchain's home name a variable. */
  private String expand(String home) {
    String expanded = home;
    for (Map.Entry<String, String> variable : environment.entrySet()) {
      expanded = expanded.replace("${env." + variable.getKey() + "}", variable.getValue());
    }
    return expanded;
  }

  /** Java 8 calls itself 1.8 in this file, and so counts as 1. */
  private static boolean isNewEnough(@Nullable String home) {
    if (home == null || !Files.isRegularFile(Paths.get(home, "release"))) {
      return false;
    }
    try (Stream<String> lines = Files.lines(Paths.get(home, "release"))) {
      return lines
          .map(VERSION::matcher)
          .anyMatch(line -> line.matches() && Integer.parseInt(line.group(1)) >= OLDEST);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
