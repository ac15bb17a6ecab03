package dev.heirloom.testkit;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.csv.CsvLoader;
import dev.heirloom.csv.CsvMapping;
import dev.heirloom.shell.Scripts;
import dev.heirloom.syntax.Texts;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/** A file or resource, and the steps that set a server up from it. */
public record SetUpFile(String name, Callable<InputStream> opener) {
  /** A step that failed. The message names its file and the cause. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Failure(String message, Exception cause) {
      super(message, cause);
    }
  }

  private interface Use {
    void apply(HeirloomClient client, InputStream content) throws IOException;
  }

  public static SetUpFile of(Path file) {
    return new SetUpFile(file.toString(), () -> Files.newInputStream(file));
  }

  public static SetUpFile resource(String name) {
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    return new SetUpFile(
        name,
        () -> {
          InputStream content = loader.getResourceAsStream(name.replaceFirst("^/", ""));
          if (content == null) {
            throw new FileNotFoundException("it is not on the class path");
          }
          return content;
        });
  }

  public Consumer<HeirloomClient> asScript() {
    String lowerCase = name.toLowerCase(Locale.ROOT);
    if (lowerCase.endsWith(".cli")) {
      return step((client, content) -> Scripts.runCli(client, text(content), Writer.nullWriter()));
    }
    if (lowerCase.endsWith(".cql")) {
      return step((client, content) -> Scripts.runCql(client, text(content), Writer.nullWriter()));
    }
    throw new IllegalArgumentException("A script's name must end in .cli or .cql: " + name);
  }

  public Consumer<HeirloomClient> asCsv(String family, CsvMapping mapping) {
    return step(
        (client, content) -> new CsvLoader(client.settings(), family, mapping).load(content));
  }

  private Consumer<HeirloomClient> step(Use use) {
    return client -> {
      try (InputStream content = opener.call()) {
        use.apply(client, content);
      } catch (Exception e) {
        throw new Failure("Cannot set Heirloom up from " + name + ": " + Texts.describe(e), e);
      }
    };
  }

  private static Reader text(InputStream content) {
    return new InputStreamReader(content, StandardCharsets.UTF_8.newDecoder());
  }
}
