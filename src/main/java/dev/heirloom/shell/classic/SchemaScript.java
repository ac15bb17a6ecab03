package dev.heirloom.shell.classic;

import static dev.heirloom.shell.classic.Quoting.quoteInAscii;
import static java.util.stream.Collectors.joining;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.model.Schema;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.CfDef._Fields;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** {@code show schema}: the script that creates a keyspace, laid out as cassandra-cli did. */
record SchemaScript(ShellSession session) {
  private static final String STRATEGY_PACKAGE = "org.apache.cassandra.locator.";

  /** Prints the named keyspace, or else the current one, or else all that a script could create. */
  void print(Optional<String> name) {
    SchemaLookup catalog = session.catalog();
    Optional<String> chosen = name.or(session::keyspace);
    if (chosen.isPresent()) {
      keyspace(catalog.keyspace(chosen.get()));
    } else {
      catalog.keyspaces().stream()
          .filter(keyspace -> !Schema.isCassandrasOwn(keyspace.getName()))
          .forEach(this::keyspace);
    }
  }

  private void keyspace(KsDef keyspace) {
    List<String> settings = new ArrayList<>();
    String strategy = withoutPrefix(STRATEGY_PACKAGE, keyspace.getStrategy_class());
    settings.add("placement_strategy = " + quoteInAscii(strategy));
    if (keyspace.getStrategy_optionsSize() > 0) {
      String options = entries(keyspace.getStrategy_options(), SchemaScript::word, ", ");
      settings.add("strategy_options = {" + options + "}");
    }
    settings.add("durable_writes = " + keyspace.isDurable_writes());
    create("keyspace", keyspace.getName(), settings);
    statement("use " + name(keyspace.getName()));
    for (CfDef family : SchemaLookup.familiesOf(keyspace)) {
      create("column family", family.getName(), new FamilySettings(family).all());
    }
    session.output().ownText("\n");
  }

  private void create(String subject, String name, List<String> settings) {
    statement(
        "create " + subject + " " + name(name) + "\n  with " + String.join("\n  and ", settings));
  }

  /** All stored text in it has been quoted, which leaves no control characters. */
  private void statement(String text) {
    session.output().ownText(text + ";\n");
  }

  private static String name(String name) {
    return name.matches("[A-Za-z]\\w*") ? name : quoteInAscii(name);
  }

  private static String word(String text) {
    return text.matches("[A-Za-z0-9][\\w-]*") ? text : quoteInAscii(text);
  }

  private static String entries(
      Map<String, String> options, UnaryOperator<String> spelling, String separator) {
    return SchemaLookup.optionsOf(options).entrySet().stream()
        .map(option -> spelling.apply(option.getKey()) + " : " + spelling.apply(option.getValue()))
        .collect(joining(separator));
  }

  private static String withoutPrefix(String prefix, String text) {
    return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
  }

  /** The settings of one family, in their customary order. */
  private static final class FamilySettings {
    private final CfDef family;
    private final List<String> settings = new ArrayList<>();

    FamilySettings(CfDef family) {
      this.family = family;
    }

    List<String> all() {
      add(_Fields.COLUMN_TYPE);
      add("comparator", _Fields.COMPARATOR_TYPE);
      add("subcomparator", _Fields.SUBCOMPARATOR_TYPE);
      add(_Fields.DEFAULT_VALIDATION_CLASS);
      add(_Fields.KEY_VALIDATION_CLASS);
      add(_Fields.READ_REPAIR_CHANCE);
      add(_Fields.DCLOCAL_READ_REPAIR_CHANCE);
      add("gc_grace", _Fields.GC_GRACE_SECONDS);
      add(_Fields.MIN_COMPACTION_THRESHOLD);
      add(_Fields.MAX_COMPACTION_THRESHOLD);
      add(_Fields.COMPACTION_STRATEGY);
      add(_Fields.CACHING);
      add(_Fields.CELLS_PER_ROW_TO_CACHE);
      add(_Fields.DEFAULT_TIME_TO_LIVE);
      add(_Fields.SPECULATIVE_RETRY);
      add(_Fields.BLOOM_FILTER_FP_CHANCE);
      addOptions(_Fields.COMPACTION_STRATEGY_OPTIONS, family.getCompaction_strategy_options());
      addUnless("", _Fields.COMMENT);
      addColumns();
      addOptions(_Fields.COMPRESSION_OPTIONS, family.getCompression_options());
      add(_Fields.INDEX_INTERVAL);
      // cassandra-cli lost the rest, so they appear only when they matter.
      if (family.isSetCompression_options() && family.getCompression_options().isEmpty()) {
        settings.add("compression_options = null");
      }
      addUnless(128, _Fields.MIN_INDEX_INTERVAL);
      addUnless(2048, _Fields.MAX_INDEX_INTERVAL);
      addUnless(0, _Fields.MEMTABLE_FLUSH_PERIOD_IN_MS);
      String keyAlias =
          family.isSetKey_alias() ? Bytes.wrap(family.getKey_alias()).toUtf8() : "key";
      if (!keyAlias.equals("key")) {
        settings.add("key_alias = " + quoteInAscii(keyAlias));
      }
      return settings;
    }

    private void add(_Fields field) {
      add(field.getFieldName(), field);
    }

    private void add(String setting, _Fields field) {
      if (family.isSet(field)) {
        Object value = family.getFieldValue(field);
        if (value instanceof String text) {
          value = quoteInAscii(field == _Fields.COMMENT ? text : shortType(text));
        }
        settings.add(setting + " = " + value);
      }
    }

    private void addUnless(Object usual, _Fields field) {
      if (!usual.equals(family.getFieldValue(field))) {
        add(field);
      }
    }

    private void addOptions(_Fields field, Map<String, String> options) {
      if (family.isSet(field) && !options.isEmpty()) {
        settings.add(
            field.getFieldName() + " = {" + entries(options, Quoting::quoteInAscii, ", ") + "}");
      }
    }

    private void addColumns() {
      List<ColumnDef> columns = FamilyDefinition.columnsOf(family);
      if (!columns.isEmpty()) {

        settings.add(
            columns.stream()
                .map(column -> column(column, AssumedTypes.columnNameType(family)))
                .collect(joining(",", "column_metadata = [", "]")));
      }
    }

    private static String column(ColumnDef column, DataType nameType) {
      List<String> fields = new ArrayList<>();
      fields.add("column_name : " + CellText.term(nameType, Bytes.wrap(column.getName())));
      fields.add("validation_class : " + word(shortType(column.getValidation_class())));
      if (column.isSetIndex_name()) {
        fields.add("index_name : " + quoteInAscii(column.getIndex_name()));
      }
      if (column.isSetIndex_type()) {
        fields.add("index_type : " + column.getIndex_type().getValue());
      }
      if (column.getIndex_optionsSize() > 0) {
        String options = entries(column.getIndex_options(), Quoting::quoteInAscii, ",\n      ");
        fields.add("index_options : {\n      " + options + "}");
      }
      return "\n    {" + String.join(",\n    ", fields) + "}";
    }

    private static String shortType(String type) {
      return withoutPrefix(DataType.PACKAGE, type);
    }
  }
}
