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
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlResultType;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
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

        DESCRIBE KEYSPACES;   Lists the keyspaces.
        DESCRIBE TABLES;      Lists the current keyspace's tables.
        CONSISTENCY [LEVEL];  Prints or sets the consistency level.
        EXIT;                 Leaves. So do QUIT and Ctrl-D.

      Tab completes a word, Ctrl-R searches the history, and Ctrl-C stops a listing.""";

  private final ServerLink connection;
  private final Output output;
  private final SchemaNames names;
  private boolean hasExited;

  public CqlInterpreter(ServerLink connection, Output output) {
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
    switch (in.take().text().toLowerCase(Locale.ROOT)) {
      case "exit", "quit" -> hasExited = true;
      case "help", "?" -> output.ownText(HELP);
      case "consistency" -> consistency(in);
      case "describe", "desc" -> describe(in);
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
    CqlResult result = query(statement);
    if (result.getType() == CqlResultType.ROWS) {
      new ResultTable(result).print(output);
    }
  }

  private CqlResult query(String statement) {
    try {
      return connection.query(statement);
    } catch (HeirloomException e) {
      throw ServerErrors.explained(e, statement);
    }
  }

  /** The client has to know the keyspace, to return to it after a lost connection. */
  private void use(String statement, Lexemes<Kind> in) {
    send(statement);
    connection.client().use(CqlText.name(in.take().text()));
  }

  private void drop(String statement, Lexemes<Kind> in) {
    send(statement);
    if ((in.isAt("KEYSPACE") || in.isAt("SCHEMA"))
        && !connection.keyspace().stream().allMatch(names.keyspaces()::contains)) {
      connection.leaveKeyspace();
    }
  }

  private void consistency(Lexemes<Kind> in) {
    if (in.peek().isPresent()) {
      ConsistencyLevel level = in.expectConstant(ConsistencyLevel.class);
      in.expectEnd();
      connection.client().setConsistency(level);
    }
    output.line("The consistency level is " + connection.client().consistency() + ".");
  }

  private void describe(Lexemes<Kind> in) {
    boolean ofKeyspaces = in.accept("KEYSPACES");
    if (!ofKeyspaces) {
      in.expect("TABLES");
    }
    in.expectEnd();
    List<String> found =
        ofKeyspaces
            ? names.keyspaces()
            : names.tables(
                connection
                    .keyspace()
                    .orElseThrow(() -> new ShellException("Choose a keyspace first, with USE")));
    found.stream().map(SchemaNames::quoteIfNeeded).forEach(output::line);
  }
}
