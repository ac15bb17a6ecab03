package dev.heirloom.cql.parse;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.SchemaChange.ColumnDefinition;
import dev.heirloom.cql.parse.SchemaChange.IndexedPart;
import dev.heirloom.cql.parse.SchemaChange.PrimaryKey;
import dev.heirloom.cql.parse.SchemaChange.Properties;
import dev.heirloom.cql.parse.Select.Ordering;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Reads CREATE, ALTER and DROP. */
final class SchemaGrammar {
  private static final Map<String, String> UNSUPPORTED =
      Map.of(
          "function", "user-defined functions",
          "aggregate", "user-defined functions",
          "or", "user-defined functions",
          "materialized", "materialized views",
          "trigger", "triggers",
          "custom", "custom indexes",
          "user", CqlParser.USERS,
          "role", CqlParser.USERS);

  private final StatementSource source;
  private final Lexemes<CqlLexeme> in;
  private final TypeGrammar types;

  SchemaGrammar(StatementSource source) {
    this.source = source;
    this.in = source.lexemes();
    this.types = new TypeGrammar(source);
  }

  SchemaChange create() {
    expectVerb("CREATE");
    if (acceptKeyspace()) {
      boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
      return new SchemaChange.CreateKeyspace(source.name(), ifNotExists, properties());
    }
    if (in.accept("INDEX")) {
      return createIndex();
    }
    if (in.accept("TYPE")) {
      return createType();
    }
    expectTable();
    return createTable();
  }

  SchemaChange alter() {
    expectVerb("ALTER");
    if (acceptKeyspace()) {
      return new SchemaChange.AlterKeyspace(source.name(), properties());
    }
    if (in.accept("TYPE")) {
      return alterType();
    }
    expectTable();
    QualifiedName table = source.qualifiedName();
    if (in.accept("ADD")) {
      return new SchemaChange.AddColumns(table, oneOrBracketed(this::columnDefinition));
    }
    if (in.accept("DROP")) {
      if (source.textAt(0).equals("compact") && source.textAt(1).equals("storage")) {
        throw StatementSource.unsupported("DROP COMPACT STORAGE");
      }
      return new SchemaChange.DropColumns(table, oneOrBracketed(source::name), dropTime());
    }
    if (in.accept("RENAME")) {
      return new SchemaChange.RenameColumns(table, newNames());
    }
    if (in.accept("ALTER")) {
      return new SchemaChange.RetypeColumn(table, retyped());
    }
    return new SchemaChange.SetOptions(table, properties());
  }

  SchemaChange drop() {
    expectVerb("DROP");
    if (acceptKeyspace()) {
      boolean ifExists = in.accept("IF", "EXISTS");
      return new SchemaChange.DropKeyspace(source.name(), ifExists);
    }
    if (in.accept("TYPE")) {
      boolean ifExists = in.accept("IF", "EXISTS");
      return new SchemaChange.DropType(source.qualifiedName(), ifExists);
    }
    boolean isIndex = in.accept("INDEX");
    if (!isIndex) {
      expectTable();
    }
    boolean ifExists = in.accept("IF", "EXISTS");
    QualifiedName name = source.qualifiedName();
    return isIndex
        ? new SchemaChange.DropIndex(name.keyspace(), name.name(), ifExists)
        : new SchemaChange.DropTable(name, ifExists);
  }

  private void expectVerb(String verb) {
    in.expect(verb);
    UNSUPPORTED.forEach(source::refuse);
  }

  private boolean acceptKeyspace() {
    return in.accept("KEYSPACE") || in.accept("SCHEMA");
  }

  private void expectTable() {
    if (!in.accept("TABLE")) {
      in.expect("COLUMNFAMILY");
    }
  }

  private SchemaChange createType() {
    boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
    if (TypeGrammar.isBuiltIn(source.textAt(source.textAt(1).equals(".") ? 2 : 0))) {
      throw in.expected("a name that no built-in type has");
    }
    QualifiedName type = source.qualifiedName();
    List<ColumnDefinition> fields = new ArrayList<>();
    in.expect("(");
    do {
      fields.add(field());
    } while (in.accept(",") && !in.isAt(")"));
    in.expect(")");
    return new SchemaChange.CreateType(type, ifNotExists, fields);
  }

  private SchemaChange alterType() {
    QualifiedName type = source.qualifiedName();
    if (in.accept("ADD")) {
      return new SchemaChange.AddField(type, field());
    }
    if (in.accept("ALTER")) {
      return new SchemaChange.RetypeField(type, retyped());
    }
    in.expect("RENAME");
    return new SchemaChange.RenameFields(type, newNames());
  }

  private ColumnDefinition field() {
    return new ColumnDefinition(source.name(), types.type(), false);
  }

  private ColumnDefinition retyped() {
    String name = source.name();
    in.expect("TYPE");
    return new ColumnDefinition(name, types.type(), false);
  }

  private OptionalLong dropTime() {
    if (!in.accept("USING", "TIMESTAMP")) {
      return OptionalLong.empty();
    }
    String micros = in.expect(CqlLexeme.INTEGER, "a number").text();
    return OptionalLong.of(ScalarType.LONG.parse(micros).getLong(0));
  }

  private SchemaChange createTable() {
    boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
    QualifiedName table = source.qualifiedName();
    List<ColumnDefinition> columns = new ArrayList<>();
    PrimaryKey primaryKey = definitions(columns);
    List<Ordering> order = new ArrayList<>();
    boolean compact = false;
    PropertyGrammar properties = new PropertyGrammar(source);
    for (boolean more = in.accept("WITH"); more; more = in.accept("AND")) {
      if (in.accept("COMPACT", "STORAGE")) {
        compact = true;
      } else if (in.accept("CLUSTERING", "ORDER", "BY")) {
        order.addAll(source.bracketed(source::ordering));
      } else {
        properties.readOne();
      }
    }
    return new SchemaChange.CreateTable(
        table, ifNotExists, columns, primaryKey, order, compact, properties.all());
  }

  /** Reads a table's brackets: adds the columns to the list, and returns the primary key. */
  private PrimaryKey definitions(List<ColumnDefinition> columns) {
    List<PrimaryKey> keys = new ArrayList<>();
    in.expect("(");
    do {
      if (in.accept("PRIMARY", "KEY")) {
        keys.add(primaryKey());
      } else if (!in.isAt(")") && !in.isAt(",")) {
        ColumnDefinition column = columnDefinition();
        columns.add(column);
        if (in.accept("PRIMARY", "KEY")) {
          keys.add(new PrimaryKey(List.of(column.name()), List.of()));
        }
      }
    } while (in.accept(","));
    in.expect(")");
    if (keys.size() != 1) {
      // The spelling is Cassandra's.
      throw invalid(
          (keys.isEmpty() ? "No PRIMARY KEY" : "Multiple PRIMARY KEYs")
              + " specifed (exactly one required)");
    }
    return keys.get(0);
  }

  /** Tutorials also bracket the clustering columns, which changes nothing. */
  private PrimaryKey primaryKey() {
    List<List<String>> groups = source.bracketed(() -> oneOrBracketed(source::name));
    return new PrimaryKey(groups.get(0), groups.stream().skip(1).flatMap(List::stream).toList());
  }

  private ColumnDefinition columnDefinition() {
    return new ColumnDefinition(source.name(), types.type(), in.accept("STATIC"));
  }

  private SchemaChange createIndex() {
    boolean ifNotExists = in.accept("IF", "NOT", "EXISTS");
    String name = in.isAt("ON") ? null : source.name();
    in.expect("ON");
    QualifiedName table = source.qualifiedName();
    in.expect("(");
    IndexedPart part = source.textAt(1).equals("(") ? indexedPart() : IndexedPart.PLAIN;
    String column = source.name();
    if (part != IndexedPart.PLAIN) {
      in.expect(")");
    }
    in.expect(")");
    source.refuse("USING", "custom indexes");
    return new SchemaChange.CreateIndex(table, name, ifNotExists, column, part);
  }

  private IndexedPart indexedPart() {
    for (IndexedPart part : IndexedPart.values()) {
      if (part != IndexedPart.PLAIN && in.accept(part.name(), "(")) {
        return part;
      }
    }
    throw in.unexpected();
  }

  private Map<String, String> newNames() {
    Map<String, String> newNames = new LinkedHashMap<>();
    do {
      String old = source.name();
      in.expect("TO");
      newNames.put(old, source.name());
    } while (in.accept("AND"));
    return newNames;
  }

  private Properties properties() {
    PropertyGrammar properties = new PropertyGrammar(source);
    in.expect("WITH");
    do {
      properties.readOne();
    } while (in.accept("AND"));
    return properties.all();
  }

  private <T> List<T> oneOrBracketed(Supplier<T> item) {
    return in.isAt("(") ? source.bracketed(item) : List.of(item.get());
  }
}
