package dev.heirloom.shell.cql;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.shell.console.Connection;
import dev.heirloom.shell.console.Interpreter;
import dev.heirloom.shell.console.Output;
import dev.heirloom.shell.console.Punctuation;
import dev.heirloom.shell.console.Punctuation.Block;
import dev.heirloom.shell.console.Punctuation.Span;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.syntax.SyntaxException;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlResultType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends statements to the server as they are, bar the few that concern the shell itself. */
public final class CqlInterpreter implements Interpreter {
  private static final Punctuation PUNCTUATION =
      new Punctuation(
          // A doubled quote reads as two strings in a row, which end where the one does.
          List.of(
              Span.string("'", "[^']*+'"),
              Span.string("\"", "[^\"]*+\""),
              Span.string("\\$\\$", ".*?\\$\\$"),
              Span.comment("--|//", "[^\\n]*+"),
              Span.comment("/\\*", ".*?\\*/")),
          Optional.of(
              new Block(
                  Pattern.compile("(?i)begin\\s+(\\w+\\s+)?batch\\b"),
                  Pattern.compile("(?i)\\bapply\\s+batch\\s*+$"),
                  "APPLY BATCH;")));

  private static final String GAP = "(?:\\s|(?:--|//)[^\\n]*+|/\\*.*?\\*/)*+";
  private static final String NAME = "(\\w++|\"[^\"]*+\")";

  /** The shape of every statement that the shell looks into: a word, and perhaps a name. */
  private static final Pattern SHORT_STATEMENT =
      Pattern.compile("(\\w++|\\?)" + GAP + NAME + "?" + GAP, Pattern.DOTALL);

  private static final Pattern DROP_KEYSPACE = Pattern.compile("(?i)\\bkeyspace\\b|\\bschema\\b");
  private static final Pattern SYNTAX_ERROR =
      Pattern.compile(
          "(?s)line (?<line>\\d{1,8})(?<mark>:|, column )(?<column>\\d{1,8}):? (?<problem>.*)");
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

  private final Connection connection;
  private final Output output;
  private final Names names;
  private boolean hasExited;

  public CqlInterpreter(Connection connection, Output output) {
    this.connection = connection;
    this.output = output;
    this.names = new Names(connection);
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
    Matcher words = SHORT_STATEMENT.matcher(statement);
    String verb = words.lookingAt() ? words.group(1).toLowerCase(Locale.ROOT) : "";
    String argument = words.matches() ? Objects.requireNonNullElse(words.group(2), "") : statement;
    switch (verb) {
      case "exit", "quit" -> hasExited = true;
      case "help", "?" -> output.ownText(HELP);
      case "consistency" -> consistency(argument);
      case "describe", "desc" -> describe(argument);
      case "use" -> use(statement, argument);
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
    } else if (statement.regionMatches(true, 0, "drop", 0, 4)
        && DROP_KEYSPACE.matcher(statement).find()
        && !connection.keyspace().stream().allMatch(names.keyspaces()::contains)) {
      connection.leaveKeyspace();
    }
  }

  /** The server counts lines from the start of the statement; users, from that of their script. */
  private CqlResult query(String statement) {
    try {
      return connection.query(statement);
    } catch (HeirloomException e) {
      Matcher place = SYNTAX_ERROR.matcher(String.valueOf(e.getMessage()));
      if (!place.matches()) {
        throw e;
      }
      int linesBefore = Math.max(0, Integer.parseInt(place.group("line")) - 1);
      int offset = statement.lines().limit(linesBefore).mapToInt(line -> line.length() + 1).sum();
      // Cassandra counts columns from 0, and Heirloom from 1.
      offset += Integer.parseInt(place.group("column")) - (place.group("mark").equals(":") ? 0 : 1);
      throw new SyntaxException(
          statement, Math.max(0, Math.min(offset, statement.length())), place.group("problem"));
    }
  }

  /** The client has to know the keyspace, to return to it after a lost connection. */
  private void use(String statement, String keyspace) {
    send(statement);
    connection.client().use(Names.unquote(keyspace));
  }

  private void consistency(String name) {
    if (!name.isEmpty()) {
      List<ConsistencyLevel> levels = Arrays.asList(ConsistencyLevel.values());
      ConsistencyLevel chosen =
          levels.stream()
              .filter(level -> level.name().equalsIgnoreCase(name))
              .findAny()
              .orElseThrow(() -> new ShellException("The consistency levels are " + levels));
      connection.client().setConsistency(chosen);
    }
    output.line("The consistency level is " + connection.client().consistency() + ".");
  }

  private void describe(String subject) {
    List<String> found =
        switch (subject.toLowerCase(Locale.ROOT)) {
          case "keyspaces" -> names.keyspaces();
          case "tables" ->
              names.tables(
                  connection
                      .keyspace()
                      .orElseThrow(() -> new ShellException("Choose a keyspace first, with USE")));
          default -> throw new ShellException("DESCRIBE takes KEYSPACES or TABLES");
        };
    found.stream().map(Names::quoteIfNeeded).forEach(output::line);
  }
}
