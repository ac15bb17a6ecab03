package dev.heirloom.cli;

import dev.heirloom.syntax.ByteOrderMark;
import dev.heirloom.syntax.Texts;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Stack;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/**
 * Adds the options of {@code serve} that the environment or a file gives to its command line. They
 * are then converted and checked exactly like those that were typed.
 */
final class ServeConfiguration implements IParameterPreprocessor {
  static final String OPTION = "--config";

  /** Kubernetes sets HEIRLOOM_PORT and the like for a service of that name, so this is longer. */
  private static final String PREFIX = "HEIRLOOM_SERVE_";

  @Override
  @SuppressWarnings("JdkObsolete") // The stack is picocli's.
  public boolean preprocess(
      Stack<String> arguments,
      CommandSpec command,
      @Nullable ArgSpec none,
      Map<String, Object> info) {
    List<String> typed = new ArrayList<>(arguments);
    Collections.reverse(typed);
    // What is pushed is read first, so it cannot be taken for the value of a typed option.
    untyped(typed, System.getenv(), command)
        .forEach((option, value) -> arguments.push(option + "=" + value));
    return false;
  }

  /** The options that were not typed. The environment wins over the file. */
  static Map<String, String> untyped(
      List<String> typed, Map<String, String> environment, CommandSpec command) {
    Map<String, String> options = new TreeMap<>();
    environment.forEach(
        (name, value) -> {
          if (name.startsWith(PREFIX)) {
            options.put(
                optionFor(name.substring(PREFIX.length()), "the variable " + name, command), value);
          }
        });
    String file = typedValue(OPTION, typed).orElse(options.get(OPTION));
    if (file != null) {
      read(Path.of(file), command).forEach(options::putIfAbsent);
    }
    options.keySet().removeIf(option -> typedValue(option, typed).isPresent());
    return options;
  }

  private static Optional<String> typedValue(String option, List<String> typed) {
    for (int i = 0; i < typed.size(); i++) {
      if (typed.get(i).startsWith(option + "=")) {
        return Optional.of(typed.get(i).substring(option.length() + 1));
      }
      if (typed.get(i).equals(option)) {
        return Optional.of(i + 1 < typed.size() ? typed.get(i + 1) : "");
      }
    }
    return Optional.empty();
  }

  private static Map<String, String> read(Path file, CommandSpec command) {
    Map<String, String> options = new TreeMap<>();
    Properties lines =
        new Properties() {
          @Override
          public synchronized @Nullable Object put(Object key, Object value) {
            String option = optionFor(key.toString(), "'" + key + "' in " + file, command);
            // Quotes or a pasted no-break space would make a path name another, empty directory.
            String written = value.toString().replaceAll("^\\h+|\\h+$", "");
            String unquoted = written.replaceFirst("^([\"'])(.*)\\1$", "$2");
            if (options.put(option, unquoted) != null) {
              throw new ParameterException(
                  command.commandLine(), file + " sets '" + key + "' twice");
            }
            if (unquoted.equals(written) && written.matches(".*\\s#.*")) {
              throw new ParameterException(
                  command.commandLine(),
                  "The value of '%s' in %s has a #: put a comment on a line of its own, or the value in quotes"
                      .formatted(key, file));
            }
            return null;
          }
        };
    try (BufferedReader text = Files.newBufferedReader(file)) {
      ByteOrderMark.skip(text);
      lines.load(text);
    } catch (CharacterCodingException e) {
      throw new ParameterException(command.commandLine(), file + " is not UTF-8 text");
    } catch (IOException | IllegalArgumentException e) {
      throw new ParameterException(
          command.commandLine(), "Cannot read the options: " + Texts.describe(e));
    }
    return options;
  }

  private static String optionFor(String key, String source, CommandSpec command) {
    String option = "--" + key.toLowerCase(Locale.ROOT).replace('_', '-').replaceFirst("^--", "");
    if (!command.optionsMap().containsKey(option)) {
      throw new ParameterException(
          command.commandLine(), "There is no option of serve for " + source);
    }
    return option;
  }
}
