package dev.heirloom.cql.parse;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.SchemaChange.Properties;
import dev.heirloom.type.CollectionType;
import java.util.LinkedHashMap;
import java.util.Map;

/** Reads and collects the settings of one WITH clause. */
final class PropertyGrammar {
  private static final String REPLICATION =
      "write replication = {'class': 'SimpleStrategy', 'replication_factor': 1}";
  private static final String COLUMNS = "give each column a type, and add WITH COMPACT STORAGE";
  private static final Map<String, String> IN_PLACE_OF_CQL_2 =
      Map.of(
          "strategy_class", REPLICATION,
          "strategy_options", REPLICATION,
          "comparator", COLUMNS,
          "default_validation", COLUMNS,
          "compaction_strategy_class", "write compaction = {'class': ...}",
          "compaction_strategy_options", "write compaction = {'class': ...}",
          "compression_parameters", "write compression = {'class': ...}");

  private final StatementSource source;
  private final Map<String, String> constants = new LinkedHashMap<>();
  private final Map<String, Map<String, String>> maps = new LinkedHashMap<>();

  PropertyGrammar(StatementSource source) {
    this.source = source;
  }

  void readOne() {
    String name = source.name();
    String instead = IN_PLACE_OF_CQL_2.get(name);
    if (instead != null) {
      throw StatementSource.isCql2("property " + name, instead);
    }
    if (constants.containsKey(name) || maps.containsKey(name)) {
      throw source.lexemes().error("Multiple definition for property '" + name + "'");
    }
    source.lexemes().expect("=");
    Term value = new TermGrammar(source).term();
    if (value instanceof Term.Collection map
        && (map.kind() == CollectionType.Kind.MAP || map.items().isEmpty())) {
      Map<String, String> entries = new LinkedHashMap<>();
      for (int i = 0; i < map.items().size(); i += 2) {
        entries.put(text(name, map.items().get(i)), text(name, map.items().get(i + 1)));
      }
      maps.put(name, entries);
    } else {
      constants.put(name, text(name, value));
    }
  }

  Properties all() {
    return new Properties(constants, maps);
  }

  private static String text(String property, Term value) {
    if (value instanceof Term.Literal literal) {
      return literal.text();
    }
    if (value instanceof Term.ColumnName word) {
      return word.name();
    }
    throw invalid("Property '" + property + "' must be a constant, or a map of constants");
  }
}
