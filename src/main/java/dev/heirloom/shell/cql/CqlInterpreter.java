package dev.heirloom.shell.cql;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.shell.console.Interpreter;
import dev.heirloom.shell.console.Output;
import dev.heirloom.shell.console.Punctuation;
import dev.heirloom.shell.console.Punctuation.Block;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.syntax.Lexer;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlResultType;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Sends statements to the server as they are, bar the few that concern the shell itself. */
public final class CqlInterpreter implements Interpreter {
  private enum Kind {
    QUOTED,
    BARE
  }

  /** It takes any character, since only the server can say what is wrong with a statement. */
  private static final Lexer<Kind> LEXER =
      Lexer.<Kind>ignoring("\\s++", CqlText.COMMENTS)
          .with(Kind.QUOTED, CqlText.STRINGS)
          .with(Kind.QUOTED, CqlText.QUOTED_NAMES)
          .with(Kind.BARE, "\\w++|.");

  private static final Punctuation PUNCTUATION =
      new Punctuation(
          LEXER.spans(),
          Optional.of(
              new Block(
                  Pattern.compile("(?i)begin\\s+(\\w+\\s+)?batch\\b"),
                  Pattern.compile("(?i)\\bapply\\s+batch\\s*+$"),
                  "APPLY BATCH;")));

  private static final Pattern PASSWORD = Pattern.compile("(?i)\\bpassword[\\s=]*+['$]");

  private static final String HELP =
      """
      A statement ends with a semicolon, and may take several lines. The server runs it:

        CREATE KEYSPACE shop WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1};
        USE shop;
        CREATE TABLE sales (day text, item text, sold int, PRIMARY KEY (day, item));
        INSERT INTO sales (day, item, sold) VALUES ('monday', 'tea', 3);
        SELECT * FROM sales WHERE day = 'monday';

      The shell itself answers these:

        DESCRIBE KEYSPACES;   Lists the keyspaces. So do TABLES and TYPES for the current one.
        DESCRIBE TABLE name;  Prints its CREATE. So do TYPE name, KEYSPACE [name] and SCHEMA.
        CONSISTENCY [LEVEL];  Prints or sets the consistency level.
        EXIT;                 Leaves. So do QUIT and Ctrl-D.

      Tab completes a word, Ctrl-R searches the history, and Ctrl-C stops a listing.""";

  /** cqlsh's commands that only change how it prints. A script runs just as well without them. */
  private static final Set<String> SKIPPED = Set.of("clear", "cls", "expand", "paging", "tracing");

  /** cqlsh's other commands, with what does their work here. */
  private static final Map<String, String> ELSEWHERE =
      Map.of(
          "copy", "use heirloom load or heirloom export, with --keyspace and --table",
          "source", "run the file with heirloom cql -f",
          "capture", "redirect the shell's output",
          "login", "start the shell with --username",
          "show", "select from system.local");

  private final boolean speaksCql2;
  private final ServerLink connection;
  private final Output output;
  private final SchemaNames names;
  private boolean hasExited;

  public CqlInterpreter(ServerLink connection, Output output) {
    this(connection, output, false);
  }

  public CqlInterpreter(ServerLink connection, Output output, boolean speaksCql2) {
    this.speaksCql2 = speaksCql2;
    this.connection = connection;
    this.output = output;
    this.names = new SchemaNames(connection);
  }

  @Override
  public void start() {
    connection.open(connection.settings());
    connection.startingKeyspace().map(names::keyspaceLike).ifPresent(connection.client()::use);
    if (output.isTerminal()) {
      output.line(connection.greeting());
    }
  }

  @Override
  public Punctuation punctuation() {
    return PUNCTUATION;
  }

  @Override
  public void execute(String statement) {
    Lexemes<Kind> in = new Lexemes<>(LEXER, statement);
    String verb = in.take().text().toLowerCase(Locale.ROOT);
    String upper = verb.toUpperCase(Locale.ROOT);
    if (SKIPPED.contains(verb)) {
      output.note(upper + " is a command of cqlsh, and is skipped.");
      return;
    }
    if (ELSEWHERE.containsKey(verb)) {
      throw new ShellException(upper + " is a command of cqlsh; " + ELSEWHERE.get(verb));
    }
    switch (verb) {
      case "exit", "quit" -> hasExited = true;
      case "help", "?" -> output.ownText(HELP);
      case "consistency" -> consistency(in);
      case "describe", "desc" ->
          new Describer(connection, names, output).describe(in, () -> name(in));
      case "use" -> use(statement, in);
      case "drop" -> drop(statement, in);
      default -> send(statement);
    }
  }

  @Override
  public boolean hasExited() {
    return hasExited;
  }

  @Override
  public String prompt() {
    return "cql" + connection.keyspace().map(keyspace -> ":" + keyspace).orElse("") + "> ";
  }

  @Override
  public List<String> wordsAfter(String beginning) {
    return names.wordsAfter(beginning).stream().map(word -> word + " ").toList();
  }

  @Override
  public boolean isSecret(String statement) {
    return PASSWORD.matcher(statement).find();
  }

  private void send(String statement) {
    try {
      CqlResult result = speaksCql2 ? sendCql2(statement) : connection.cql().send(statement);
      if (result.getType() == CqlResultType.ROWS) {
        ResultTable.print(
            speaksCql2 ? Cql2Answers.of(result) : List.of(connection.cql().decode(result)), output);
      }
    } catch (HeirloomException e) {
      throw ServerErrors.explained(e, statement, !speaksCql2);
    }
  }

  private CqlResult sendCql2(String statement) {
    ByteBuffer text = Bytes.ofUtf8(statement).toBuffer();
    return connection.client().call(thrift -> thrift.execute_cql_query(text, Compression.NONE));
  }

  /** CQL 2 keeps the capitals of a bare name. */
  private String name(Lexemes<Kind> in) {
    String written =
        in.accept(Kind.QUOTED, "a name").orElseGet(() -> in.expect(Kind.BARE, "a name")).text();
    return speaksCql2 && Character.isLetterOrDigit(written.charAt(0))
        ? written
        : CqlText.name(written);
  }

  /** The client has to know the keyspace, to return to it after a lost connection. */
  private void use(String statement, Lexemes<Kind> in) {
    send(statement);
    connection.client().use(name(in));
  }

  private void drop(String statement, Lexemes<Kind> in) {
    send(statement);
    if ((in.isAt("KEYSPACE") || in.isAt("SCHEMA"))
        && !connection.keyspace().stream().allMatch(names.keyspaces()::contains)) {
      connection.leaveKeyspace();
    }
  }

  private void consistency(Lexemes<Kind> in) {
    if (speaksCql2) {
      throw new ShellException(
          "In CQL 2 each statement gives its own level, with USING CONSISTENCY");
    }
    if (in.peek().isPresent()) {
      ConsistencyLevel level = in.expectConstant(ConsistencyLevel.class);
      in.expectEnd();
      connection.client().setConsistency(level);
    }
    output.line("The consistency level is " + connection.client().consistency() + ".");
  }
}
