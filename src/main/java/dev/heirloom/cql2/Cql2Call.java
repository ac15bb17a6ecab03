package dev.heirloom.cql2;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.family.FamilyValidator;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.Uuids;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One run of a statement: where it runs, for whom and with which values.
 *
 * @param keyspace the connection's, if it has chosen one
 * @param values one for each bind marker
 */
public record Cql2Call(
    Store store,
    Timestamps clock,
    @Nullable String keyspace,
    Permissions permissions,
    List<Bytes> values) {
  private static final String DEFAULT_KEY_NAME = "KEY";
  private static final Pattern UUID_TEXT = Pattern.compile(Cql2Parser.UUID_REGEX);

  /**
   * A constant or a bind marker. A constant has no type of its own: its text is read as whatever
   * its place needs, with quotes or without.
   *
   * @param marker its number, or null for a constant
   */
  record Operand(String text, @Nullable Integer marker) {
    static final Operand EMPTY = new Operand("", null);
  }

  /** The name of a family, whose keyspace may be left to the connection. */
  record FamilyName(@Nullable String keyspace, String name) {}

  /** The keyspace that was named, or else the connection's, once the caller has a right on it. */
  String permitted(@Nullable String named, Permissions.Right right) {
    String chosen = named == null ? keyspace : named;
    if (chosen == null) {
      throw invalid("You have not set a keyspace for this session");
    }
    permissions.require(right, chosen);
    return chosen;
  }

  Table table(FamilyName name, Permissions.Right right) {
    return FamilyValidator.named(
            permitted(name.keyspace(), right), name.name(), store.catalog().schema())
        .table();
  }

  /** A family whose cells are to be read or written. */
  FamilyValidator family(FamilyName name, Permissions.Right right) {
    FamilyValidator family = new FamilyValidator(table(name, right));
    if (family.isSuper()) {
      throw invalid("CQL 2 has no super columns, so it cannot use " + family.table());
    }
    return family;
  }

  Bytes bytesOf(Operand operand, DataType type) {
    if (operand.marker() != null) {
      return values.get(operand.marker());
    }
    String text = operand.text();
    boolean takesTimes =
        type.unreversed() == ScalarType.TIME_UUID || type.unreversed() == ScalarType.UUID;
    if (takesTimes && !text.isEmpty() && !UUID_TEXT.matcher(text).matches()) {
      // A date, a number of milliseconds or 'now' stands for a new UUID of that time.
      return Uuids.toBytes(Uuids.timeBased(ScalarType.TIMESTAMP.parse(text).getLong(0) * 1_000));
    }
    return type.parse(text);
  }

  /** What statements call a family's key. */
  static String keyName(Table table) {
    List<ColumnSpec> key = table.columns(ColumnSpec.Role.PARTITION_KEY);
    String name = key.size() == 1 ? key.get(0).name().toUtf8() : DEFAULT_KEY_NAME;
    return name.equalsIgnoreCase(DEFAULT_KEY_NAME) ? DEFAULT_KEY_NAME : name;
  }

  static boolean namesKey(Operand operand, Table table) {
    return operand.text().equalsIgnoreCase(keyName(table));
  }

  static void requireKeyName(Operand operand, Table table) {
    if (!namesKey(operand, table)) {
      throw invalid(
          "Expected key '%s' to be present in WHERE clause for '%s'"
              .formatted(keyName(table).toUpperCase(Locale.ROOT), table.name()));
    }
  }
}
