package dev.heirloom.shell.classic;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.shell.console.Interpreter;
import dev.heirloom.shell.console.Output;
import dev.heirloom.shell.console.Punctuation;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.ScalarType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The language of cassandra-cli 2.1. */
public final class ClassicInterpreter implements Interpreter {
  /** Also what merely tries to be a login, since a mistyped one holds the password too. */
  private static final Pattern LOGIN =
      Pattern.compile(
          "(?im)(^|;|\\*/)\\s*+(connect\\s+[^;/]*+/\\s*+|use\\s++)[^\\s;]++\\s++[^\\s;]");

  private final ServerLink connection;
  private final ShellSession session;

  public ClassicInterpreter(ServerLink connection, Output output) {
    this.connection = connection;
    this.session = new ShellSession(connection, output);
  }

  /** It is no failure yet if nothing listens, as a script may begin with {@code connect}. */
  @Override
  public void start() {
    try {
      session.connect(connection.settings());
    } catch (HeirloomException e) {
      if (e.kind() != HeirloomException.Kind.CONNECTION) {
        throw e;
      }
      connection.defer(e);
    }
  }

  @Override
  public Punctuation punctuation() {
    return new Punctuation(OperandParser.LEXER.spans(), Optional.empty());
  }

  @Override
  public void execute(String statement) {
    StatementParser.parse(statement).run(session);
  }

  @Override
  public boolean hasExited() {
    return session.hasExited();
  }

  @Override
  public String prompt() {
    var login = connection.settings().login();
    return "[%s@%s] "
        .formatted(
            login == null ? "default" : login.username(), session.keyspace().orElse("unknown"));
  }

  @Override
  public List<String> wordsAfter(String beginning) {
    return StatementParser.expectedAfter(beginning).stream().flatMap(this::wordsFor).toList();
  }

  @Override
  public boolean isSecret(String statement) {
    return LOGIN.matcher(statement).find();
  }

  private Stream<String> wordsFor(String expected) {
    return switch (expected) {
      case StatementParser.KEYSPACE -> session.catalog().keyspaces().stream().map(KsDef::getName);
      case StatementParser.FAMILY -> session.catalog().familyNames().stream();
      case StatementParser.TYPE -> Arrays.stream(ScalarType.values()).map(ScalarType::simpleName);
      default ->
          Stream.of(expected)
              .filter(word -> word.matches("\\w+") && !Settings.RETIRED.contains(word))
              .map(keyword -> keyword + " ");
    };
  }
}
