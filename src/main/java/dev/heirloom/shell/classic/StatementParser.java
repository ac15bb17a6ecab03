package dev.heirloom.shell.classic;

import dev.heirloom.client.ConnectionSettings.Login;
import dev.heirloom.shell.classic.AssumedTypes.Part;
import dev.heirloom.shell.classic.OperandParser.Kind;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.syntax.Place;
import dev.heirloom.syntax.SyntaxException;
import dev.heirloom.thrift.ConsistencyLevel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The grammar of statements, bar those on cells, which {@link DataParser} has. */
final class StatementParser {
  /** A parsed statement. */
  @FunctionalInterface
  interface ShellStatement {
    void run(ShellSession session);
  }

  // Completion replaces these descriptions with the names that they stand for.
  static final String KEYSPACE = "a keyspace";
  static final String FAMILY = "a column family";
  static final String TYPE = "a type";

  private static final List<String> VERBS =
      List.of(
          ("assume connect consistencylevel count create decr del describe drop exit get help incr"
                  + " list quit set show trace truncate update use ?")
              .split(" "));

  private final OperandParser terms;
  private final Lexemes<Kind> in;

  private StatementParser(String source) {
    this.terms = new OperandParser(source);
    this.in = terms.lexemes();
  }

  static ShellStatement parse(String source) {
    return new StatementParser(source).whole();
  }

  /** The keywords, symbols and descriptions that the grammar allows after {@code beginning}. */
  static List<String> expectedAfter(String beginning) {
    StatementParser parser = new StatementParser(beginning);
    try {
      parser.whole();
    } catch (SyntaxException e) {
      if (e.place().isBefore(Place.in(beginning, beginning.stripTrailing().length()))) {
        return List.of();
      }
    }
    return parser.in.tried();
  }

  private ShellStatement whole() {
    ShellStatement statement = statement();
    in.expectEnd();
    return statement;
  }

  private ShellStatement statement() {
    DataParser data = new DataParser(terms);
    return switch (oneOf(VERBS)
        .orElseThrow(() -> in.expected("a statement ('help;' lists them)"))) {
      case "get" -> data.get();
      case "count" -> data.count();
      case "list" -> data.list();
      case "set" -> data.set();
      case "del" -> data.delete();
      case "incr" -> data.add(WriteCommands.Direction.UP);
      case "decr" -> data.add(WriteCommands.Direction.DOWN);
      case "truncate" -> data.truncate();
      case "create" -> define(true);
      case "update" -> define(false);
      case "drop" -> drop();
      case "describe" -> describe();
      case "show" -> show();
      case "connect" -> connect();
      case "use" -> use();
      case "assume" -> assume();
      case "consistencylevel" -> consistencyLevel();
      case "trace" -> trace();
      case "help", "?" -> help();
      default -> ShellSession::exit;
    };
  }

  private ShellStatement define(boolean isNew) {
    if (in.accept("keyspace")) {
      String name = terms.name(isNew ? "a name" : KEYSPACE);
      Map<String, SettingValue> settings = settings(Settings.keyspaceNames(), "keyspace");
      return isNew
          ? session -> new SchemaCommands(session).createKeyspace(name, settings)
          : session -> new SchemaCommands(session).updateKeyspace(name, settings);
    }
    in.expect("column", "family");
    String name = terms.name(isNew ? "a name" : FAMILY);
    Map<String, SettingValue> settings = settings(Settings.familyNames(), "column family");
    return isNew
        ? session -> new SchemaCommands(session).createFamily(name, settings)
        : session -> new SchemaCommands(session).updateFamily(name, settings);
  }

  private Map<String, SettingValue> settings(Collection<String> names, String subject) {
    Map<String, SettingValue> settings = new LinkedHashMap<>();
    while (in.accept("with") || in.accept("and")) {
      String name =
          oneOf(names)
              .orElseThrow(() -> in.expected("a setting ('help create " + subject + ";' has all)"));
      in.expect("=");
      boolean isType = name.endsWith("comparator") || name.endsWith("validation_class");
      settings.put(name, terms.settingValue(isType ? TYPE : "a value"));
    }
    return settings;
  }

  private ShellStatement drop() {
    if (in.accept("keyspace")) {
      String keyspace = terms.name(KEYSPACE);
      return session -> new SchemaCommands(session).dropKeyspace(keyspace);
    }
    if (in.accept("column", "family")) {
      String family = terms.name(FAMILY);
      return session -> new SchemaCommands(session).dropFamily(family);
    }
    in.expect("index", "on");
    String family = terms.name(FAMILY);
    in.expect(".");
    Operand column = terms.term("a column name");
    return session -> new SchemaCommands(session).dropIndex(family, column);
  }

  private ShellStatement describe() {
    if (in.accept("cluster")) {
      return session -> new Descriptions(session).cluster();
    }
    if (in.isAhead(0, "keyspace") && in.peek(1).isPresent()) {
      in.take(); // The spelling before Cassandra 1.0.
    }
    Optional<String> name = terms.optionalName(KEYSPACE).or(() -> terms.optionalName(FAMILY));
    return session -> new Descriptions(session).keyspaceOrFamily(name);
  }

  private ShellStatement show() {
    if (in.accept("keyspaces")) {
      return session -> new Descriptions(session).keyspaces();
    }
    if (in.accept("schema")) {
      Optional<String> keyspace = terms.optionalName(KEYSPACE);
      return session -> new SchemaScript(session).print(keyspace);
    }
    if (in.accept("cluster", "name")) {
      return session -> session.print(session.call(thrift -> thrift.describe_cluster_name()));
    }
    in.expect("api", "version");
    return session -> session.print(session.call(thrift -> thrift.describe_version()));
  }

  private ShellStatement connect() {
    String host = terms.dotted("a host");
    in.expect("/");
    int port = (int) terms.number("a port", 1, 0xffff);
    Optional<Login> login = login();
    return session -> session.connect(host, port, login);
  }

  private ShellStatement use() {
    String keyspace = terms.name(KEYSPACE);
    Optional<Login> login = login();
    return session -> session.use(keyspace, login);
  }

  private Optional<Login> login() {
    return terms.optionalName("a user").map(user -> new Login(user, terms.name("a password")));
  }

  private ShellStatement assume() {
    String family = terms.name(FAMILY);
    Part part = in.expectConstant(Part.class);
    in.expect("as");
    String type = terms.name(TYPE);
    return session -> session.assume(family, part, TypeFunction.typeNamed(type));
  }

  private ShellStatement consistencyLevel() {
    in.expect("as");
    ConsistencyLevel level = in.expectConstant(ConsistencyLevel.class);
    return session -> session.setConsistency(level);
  }

  private ShellStatement trace() {
    in.expect("next", "query");
    return ShellSession::traceNextQuery;
  }

  private ShellStatement help() {
    Help help = Help.load();
    List<String> topic = new ArrayList<>();
    Optional<String> word;
    do {
      word = oneOf(help.wordsAfter(topic));
      word.ifPresent(topic::add);
    } while (word.isPresent());
    return session -> session.output().ownText(help.on(topic));
  }

  private Optional<String> oneOf(Collection<String> keywords) {
    return keywords.stream().filter(in::accept).findFirst();
  }
}
