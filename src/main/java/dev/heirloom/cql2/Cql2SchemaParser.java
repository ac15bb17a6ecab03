package dev.heirloom.cql2;

import dev.heirloom.cql2.Cql2Call.Operand;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.type.DataType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads CREATE, ALTER and DROP, and says what each does to the schema. */
record Cql2SchemaParser(Cql2Parser words, Lexemes<?> in) {

  Cql2Statement statement() {
    if (in.accept("create")) {
      return create();
    }
    if (in.accept("alter")) {
      expectFamily();
      return alter(words.name());
    }
    in.expect("drop");
    if (acceptKeyspace()) {
      return Cql2SchemaChanges.dropKeyspace(words.name());
    }
    if (in.accept("index")) {
      return Cql2SchemaChanges.dropIndex(words.name());
    }
    expectFamily();
    return Cql2SchemaChanges.dropFamily(words.name());
  }

  private Cql2Statement create() {
    if (acceptKeyspace()) {
      String name = words.name();
      in.expect("with");
      return Cql2SchemaChanges.createKeyspace(name, options());
    }
    if (in.accept("index")) {
      String name = in.isAt("on") ? null : words.name();
      in.expect("on");
      String family = words.name();
      in.expect("(");
      Operand column = words.operand();
      in.expect(")");
      return Cql2SchemaChanges.alter(
          family, (definition, keyspace) -> definition.index(column, name, keyspace));
    }
    expectFamily();
    return createFamily(words.name());
  }

  private Cql2Statement createFamily(String name) {
    List<Cql2Family.Declaration> declarations = List.of();
    if (in.accept("(")) {
      declarations =
          in.separatedBy(
              ",",
              () ->
                  new Cql2Family.Declaration(words.operand(), type(), in.accept("primary", "key")));
      in.expect(")");
    }
    return Cql2SchemaChanges.createFamily(
        name, declarations, in.accept("with") ? options() : new Cql2Options(Map.of()));
  }

  private Cql2Statement alter(String family) {
    if (in.accept("with")) {
      Cql2Options options = options();
      return Cql2SchemaChanges.alter(
          family, (definition, keyspace) -> options.alter(definition.table()));
    }
    if (in.accept("drop")) {
      Operand column = words.operand();
      return Cql2SchemaChanges.alter(family, (definition, keyspace) -> definition.drop(column));
    }
    boolean adds = in.accept("add");
    if (!adds) {
      in.expect("alter");
    }
    Operand column = words.operand();
    if (!adds) {
      in.expect("type");
    }
    DataType type = type();
    return Cql2SchemaChanges.alter(
        family,
        (definition, keyspace) ->
            adds ? definition.add(column, type) : definition.retype(column, type));
  }

  private Cql2Options options() {
    Map<String, String> options = new LinkedHashMap<>();
    do {
      String name = words.name();
      in.expect("=");
      options.put(name, words.name());
    } while (in.accept("and"));
    return new Cql2Options(options);
  }

  private DataType type() {
    return Cql2Options.typeNamed(words.name());
  }

  private boolean acceptKeyspace() {
    return in.accept("keyspace") || in.accept("schema");
  }

  private void expectFamily() {
    if (!in.accept("table")) {
      in.expect("columnfamily");
    }
  }
}
