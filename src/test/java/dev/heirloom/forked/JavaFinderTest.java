package dev.heirloom.forked;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JavaFinderTest {
  @TempDir Path directory;
  private final Properties system = new Properties();
  private final Map<String, String> environment = new HashMap<>();

  @BeforeEach
  void runOnJava8() throws IOException {
    system.setProperty("user.home", directory.toString());
    system.setProperty("java.home", jdk("1.8.0_402"));
  }

  @Test
  void eachWayOfNamingAJavaWinsOverTheOneBefore() throws IOException {
    environment.put("JDK", jdk("21.0.2"));
    Files.writeString(
        Files.createDirectory(directory.resolve(".m2")).resolve("toolchains.xml"),
        """
        <toolchains xmlns="http://maven.apache.org/TOOLCHAINS/1.1.0">
          <toolchain><configuration><jdkHome>%s</jdkHome></configuration></toolchain>
          <toolchain><configuration><jdkHome>${env.JDK}</jdkHome></configuration></toolchain>
        </toolchains>
        """
            .formatted(jdk("11.0.1")));
    assertThat(find(null)).isEqualTo(directory.resolve("21.0.2/bin/java"));

    environment.put("JAVA_HOME", jdk("17"));
    assertThat(find(null)).startsWithRaw(directory.resolve("17"));
    environment.put("HEIRLOOM_JAVA_HOME", jdk("18"));
    assertThat(find(null)).startsWithRaw(directory.resolve("18"));
    system.setProperty("heirloom.java.home", jdk("19"));
    assertThat(find(null)).startsWithRaw(directory.resolve("19"));
    assertThat(find(Path.of(jdk("25")))).startsWithRaw(directory.resolve("25"));
  }

  @Test
  void itsAbsenceIsOneLineThatSaysWhatToSet() {
    assertThatThrownBy(() -> find(null))
        .message()
        .hasLineCount(1)
        .contains("Java 17 or newer", "HEIRLOOM_JAVA_HOME", "toolchains.xml");
  }

  @Test
  void aChosenJavaThatIsTooOldIsNotPassedOver() throws IOException {
    environment.put("JAVA_HOME", jdk("17"));
    environment.put("HEIRLOOM_JAVA_HOME", jdk("11.0.1"));
    assertThatThrownBy(() -> find(null)).hasMessageEndingWith("11.0.1 is not the home of one");
  }

  private Path find(Path chosen) {
    return new JavaFinder(system, environment).find(chosen);
  }

  private String jdk(String version) throws IOException {
    Path home = Files.createDirectory(directory.resolve(version));
    Files.writeString(
        home.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"" + version + "\"\n");
    return home.toString();
  }
}
