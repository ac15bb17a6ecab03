package dev.heirloom.cql;

import static org.awaitility.Awaitility.await;

import dev.heirloom.testing.Project;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlPreparedResult;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.thrift.TException;

/**
 * Replays the lines of a transcript that start with "> ", and writes the answers under each. A line
 * is a CQL statement, or one of these:
 *
 * <pre>
 * prepare STATEMENT
 * bind VALUE | VALUE...                       (as text, or as 0x and hex)
 * family NAME KIND COMPARATOR VALIDATOR [COLUMN:TYPE]...
 * insert FAMILY KEY [SUPER/]NAME VALUE        (in hex)
 * get_slice FAMILY KEY
 * declare FAMILY [COLUMN:TYPE[:INDEX]]...     (replaces its column_metadata)
 * describe_keyspace
 * </pre>
 *
 * <p>A refusal is recorded with a part of its reason, which Heirloom and Cassandra must both give.
 * Where they word it differently, Cassandra's part follows Heirloom's after {@code ||}.
 */
final class Transcript {
  static final List<String> NAMES =
      List.of(
          "keys",
          "values",
          "collections",
          "statics",
          "conditions",
          "prepared",
          "schema",
          "thrift",
          "types",
          "json",
          "groups",
          "times",
          "old");

  static final String REFUSED = "refused: ";

  static final String PROMPT = "> ";

  private final CqlConnection cql;
  private final String keyspace;
  private final boolean isCassandra;
  private CqlPreparedResult prepared;

  Transcript(CqlConnection cql, String keyspace, boolean isCassandra) throws TException {
    this.isCassandra = isCassandra;
    this.cql = cql.inNewKeyspace(keyspace);
    this.keyspace = keyspace;
  }

  static String read(String name) throws IOException {
    return Files.readString(
        Project.ROOT.resolve("src/test/resources/dev/heirloom/cql/" + name + ".txt"));
  }

  /** The lines that are to be run, without their prompts. */
  static List<String> commands(String name) throws IOException {
    return read(name)
        .lines()
        .filter(line -> line.startsWith(PROMPT))
        .map(line -> line.substring(PROMPT.length()))
        .toList();
  }

  String replay(String transcript) throws TException {
    StringBuilder replayed = new StringBuilder();
    List<String> lines = (transcript + "\n").lines().toList();
    for (int i = 0; i < lines.size() - 1; i++) {
      String line = lines.get(i);
      if (!line.startsWith(" ")) {
        replayed.append(line).append('\n');
      }
      if (line.startsWith(PROMPT)) {
        String recorded = lines.get(i + 1).strip();
        for (String answer : answer(line.substring(PROMPT.length()))) {
          replayed
              .append("  ")
              .append(isSameRefusal(answer, recorded) ? recorded : answer)
              .append('\n');
        }
      }
    }
    return replayed.toString();
  }

  private boolean isSameRefusal(String answer, String recorded) {
    if (!answer.startsWith(REFUSED) || !recorded.startsWith(REFUSED)) {
      return false;
    }
    String[] reasons = recorded.substring(REFUSED.length()).split(" \\|\\| ");
    return answer.contains(reasons[isCassandra ? reasons.length - 1 : 0]);
  }

  List<String> answer(String line) throws TException {
    List<String> words = List.of(line.split(" "));
    String rest = line.substring(words.get(0).length()).strip();
    try {
      return switch (words.get(0)) {
        case "prepare" -> prepare(rest);
        case "bind" ->
            prepared == null
                ? List.of(REFUSED + "nothing is prepared")
                : show(bind(rest.isEmpty() ? List.of() : List.of(rest.split(" \\| "))));
        case "family" -> addFamily(words);
        case "declare" -> declare(words);
        case "get_slice" -> slice(words.get(1), hex(words.get(2)));
        case "describe_keyspace" ->
            cql.thrift.describe_keyspace(keyspace).cf_defs.stream()
                .map(CfDef::getName)
                .sorted()
                .toList();
        default -> line.matches("insert \\w+ \\p{XDigit}.*") ? insert(words) : show(execute(line));
      };
    } catch (InvalidRequestException e) {
      return List.of(REFUSED + e.why);
    }
  }

  /** Cassandra builds an index in the background, and fails the queries that need it meanwhile. */
  private CqlResult execute(String statement) throws TException {
    if (!isCassandra) {
      return cql.execute(statement);
    }
    Object outcome =
        await()
            .pollInSameThread()
            .pollDelay(Duration.ZERO)
            .atMost(Duration.ofMinutes(1))
            .until(() -> attempt(statement), Objects::nonNull);
    if (outcome instanceof InvalidRequestException refusal) {
      throw refusal;
    }
    return (CqlResult) outcome;
  }

  private Object attempt(String statement) throws TException {
    try {
      return cql.execute(statement);
    } catch (InvalidRequestException e) {
      return e;
    } catch (TException e) {
      if (statement.startsWith("SELECT")) {
        return null;
      }
      throw e;
    }
  }

  private List<String> show(CqlResult result) {
    return result.isSetRows()
        ? Stream.concat(Stream.of(CqlConnection.heading(result)), cql.rows(result).stream())
            .toList()
        : List.of();
  }

  private List<String> prepare(String statement) throws TException {
    prepared = null;
    prepared = cql.prepare(statement);
    return IntStream.range(0, prepared.count)
        .mapToObj(
            i ->
                variableName(i)
                    + " "
                    + prepared.variable_types.get(i).replace(DataType.PACKAGE, ""))
        .toList();
  }

  /** For some variables, Cassandra sends a dump of its object as the name. */
  private String variableName(int index) {
    return prepared.variable_names.get(index).replaceAll("Column\\w+\\{name=(.*?), type=.*", "$1");
  }

  private CqlResult bind(List<String> texts) throws TException {
    List<Bytes> values = new ArrayList<>();
    for (String text : texts) {
      DataType type = DataType.named(prepared.variable_types.get(values.size()));
      Bytes value = text.startsWith("0x") ? Bytes.ofHex(text.substring(2)) : type.parse(text);
      values.add(type.accepts(value) ? cql.form().write(type, value) : value);
    }
    return cql.execute(prepared.itemId, values);
  }

  private List<String> addFamily(List<String> words) throws TException {
    CfDef family =
        new CfDef(keyspace, words.get(1))
            .setColumn_type(words.get(2))
            .setComparator_type(words.get(3))
            .setSubcomparator_type(words.get(2).equals("Super") ? words.get(3) : null)
            .setDefault_validation_class(words.get(4));
    cql.thrift.system_add_column_family(
        family.setColumn_metadata(columns(words.subList(5, words.size()))));
    return List.of();
  }

  private List<String> declare(List<String> words) throws TException {
    CfDef family =
        cql.thrift.describe_keyspace(keyspace).cf_defs.stream()
            .filter(each -> each.name.equals(words.get(1)))
            .findAny()
            .orElseThrow();
    cql.thrift.system_update_column_family(
        family.setColumn_metadata(columns(words.subList(2, words.size()))));
    return List.of();
  }

  private static List<ColumnDef> columns(List<String> declared) {
    List<ColumnDef> columns = new ArrayList<>();
    for (String column : declared) {
      String[] parts = column.split(":");
      ColumnDef definition = new ColumnDef(Bytes.ofUtf8(parts[0]).toBuffer(), parts[1]);
      columns.add(
          parts.length > 2
              ? definition.setIndex_type(IndexType.KEYS).setIndex_name(parts[2])
              : definition);
    }
    return columns;
  }

  private List<String> insert(List<String> words) throws TException {
    String[] path = words.get(3).split("/");
    ColumnParent parent =
        new ColumnParent(words.get(1)).setSuper_column(path.length > 1 ? hex(path[0]) : null);
    Column column =
        new Column(hex(path[path.length - 1])).setValue(hex(words.get(4))).setTimestamp(1);
    cql.thrift.insert(hex(words.get(2)), parent, column, ConsistencyLevel.ONE);
    return List.of();
  }

  private List<String> slice(String family, ByteBuffer key) throws TException {
    SlicePredicate all =
        new SlicePredicate().setSlice_range(new SliceRange(hex(""), hex(""), false, 100));
    return cql.thrift.get_slice(key, new ColumnParent(family), all, ConsistencyLevel.ONE).stream()
        .map(Transcript::show)
        .toList();
  }

  private static String show(ColumnOrSuperColumn item) {
    if (item.isSetCounter_column()) {
      return Bytes.wrap(item.counter_column.name) + " = " + item.counter_column.value;
    }
    return item.isSetColumn()
        ? show(item.column)
        : Bytes.wrap(item.super_column.name)
            + " "
            + item.super_column.columns.stream().map(Transcript::show).toList();
  }

  private static String show(Column column) {
    return "%s = %s at %d%s"
        .formatted(
            Bytes.wrap(column.name),
            Bytes.wrap(column.value),
            column.timestamp,
            column.ttl > 0 ? " for " + column.ttl : "");
  }

  private static ByteBuffer hex(String digits) {
    return Bytes.ofHex(digits).toBuffer();
  }
}
