package dev.heirloom.thriftapi;

import static dev.heirloom.model.Permissions.Right.READ;
import static dev.heirloom.model.Permissions.Right.SCHEMA;
import static dev.heirloom.model.Permissions.Right.WRITE;
import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thrift.ConsistencyLevel.SERIAL;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.allKeys;
import static dev.heirloom.thriftapi.Structs.assertRefused;
import static dev.heirloom.thriftapi.Structs.batch;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.counter;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.path;
import static dev.heirloom.thriftapi.Structs.put;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heirloom.Heirloom;
import dev.heirloom.access.PasswordHash;
import dev.heirloom.access.User;
import dev.heirloom.access.UsersFile;
import dev.heirloom.model.Permissions.Right;
import dev.heirloom.model.Schema;
import dev.heirloom.thrift.AuthenticationException;
import dev.heirloom.thrift.AuthenticationRequest;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.MultiSliceRequest;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tries each of the API's methods before login, and with each combination of rights. */
class RightsTest {
  private static final String PASSWORD = "correct horse";
  private static final ByteBuffer KEY = text("key");
  private static final Column COLUMN = column("a", "b", 1);
  private static final ByteBuffer SELECT = text("SELECT * FROM \"F\"");
  private static final ByteBuffer CQL2_SELECT = text("SELECT * FROM F");
  private static final List<Set<Right>> COMBINATIONS =
      List.of(
          Set.of(),
          Set.of(READ),
          Set.of(WRITE),
          Set.of(SCHEMA),
          Set.of(READ, WRITE),
          Set.of(READ, SCHEMA),
          Set.of(WRITE, SCHEMA),
          Set.of(READ, WRITE, SCHEMA));

  private static final Map<String, Case> CASES = new TreeMap<>();
  private static Heirloom server;
  private static int preparedId;
  private static int preparedCql2Id;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    PasswordHash hash = PasswordHash.of(PASSWORD);
    Path users = directory.resolve("users");
    UsersFile.update(
        users,
        byName -> {
          for (Set<Right> rights : COMBINATIONS) {
            User user =
                new User(userWith(rights), hash, Map.of("Other", EnumSet.allOf(Right.class)));
            byName.put(
                user.name(),
                rights.isEmpty() ? user : user.grant("Shop", rights).grant("Spare", rights));
          }
        });
    server = Heirloom.builder().users(users).start();
    try (ThriftClient client = ThriftClient.connect(server)) {
      logIn(client, userWith(EnumSet.allOf(Right.class)), PASSWORD);
      client.useNewKeyspace("Shop");
      client.system_add_column_family(new CfDef("Shop", "F"));
      preparedId = client.prepare_cql3_query(SELECT, Compression.NONE).itemId;
      preparedCql2Id = client.prepare_cql_query(CQL2_SELECT, Compression.NONE).itemId;
    }
    addOpenCases();
    addDataCases();
    addSchemaCases();
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  static List<String> methods() {
    List<String> names =
        Stream.of(Cassandra.Iface.class.getMethods())
            .map(method -> method.getName())
            .sorted()
            .toList();
    assertThat(names).hasSize(45);
    return names;
  }

  @ParameterizedTest
  @MethodSource("methods")
  void isRefusedExactlyWithoutTheRightsItNeeds(String method) throws TException {
    assertThat(CASES).containsKey(method);
    Case expected = CASES.get(method);
    try (ThriftClient client = ThriftClient.connect(server)) {
      client.set_keyspace("Shop");
      assertThat(outcome(expected, client).contains("You have not logged in"))
          .as("refused before login")
          .isEqualTo(expected.needsLogin);
      for (Set<Right> rights : COMBINATIONS) {
        logIn(client, userWith(rights), PASSWORD);
        String outcome = outcome(expected, client);
        assertThat(outcome.matches(".*User has no .*permission.*"))
            .as("refused with %s, given %s", rights, outcome)
            .isEqualTo(!expected.enough.test(rights));
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT count(*) FROM Spare.G | READ",
        "INSERT INTO Spare.G (KEY, a) VALUES (k, v) | WRITE",
        "BEGIN BATCH DELETE FROM Spare.G WHERE KEY = k APPLY BATCH | WRITE",
        "TRUNCATE Spare.G | WRITE",
        "CREATE KEYSPACE Shop WITH strategy_class = None | SCHEMA",
        "DROP KEYSPACE Spare | SCHEMA",
        "CREATE TABLE F (KEY text PRIMARY KEY) | SCHEMA",
        "ALTER TABLE G DROP a | SCHEMA",
        "DROP TABLE G | SCHEMA",
        "CREATE INDEX ON G (a) | SCHEMA",
        "DROP INDEX i | SCHEMA"
      })
  void eachStatementOfCql2NeedsItsRight(String statement, Right needed) throws TException {
    Case attempt =
        new Case(
            true,
            rights -> rights.contains(needed),
            c -> c.execute_cql_query(text(statement), Compression.NONE));
    try (ThriftClient client = ThriftClient.connect(server)) {
      client.set_keyspace("Shop");
      for (Set<Right> rights : COMBINATIONS) {
        logIn(client, userWith(rights), PASSWORD);
        assertThat(outcome(attempt, client).contains("User has no"))
            .as("refused with %s", rights)
            .isEqualTo(!attempt.enough.test(rights));
      }
    }
  }

  @Test
  void nobodyLearnsOfAKeyspaceWithoutARightOnIt() throws TException {
    try (ThriftClient client = ThriftClient.connect(server)) {
      client.set_keyspace("Shop");
      client.set_keyspace("Spare");

      logIn(client, userWith(Set.of()), PASSWORD);
      assertThat(client.describe_keyspaces())
          .extracting(KsDef::getName)
          .allMatch(Schema::isSystemKeyspace);
      for (String existingOrNot : List.of("Shop", "Absent")) {
        assertRefused("no permission", () -> client.describe_keyspace(existingOrNot));
        assertRefused("no permission", () -> client.set_keyspace(existingOrNot));
      }
      client.set_keyspace("system");
    }
  }

  @Test
  void aRightOnTheConnectionsKeyspaceGivesNoneOnAnother() throws TException {
    try (ThriftClient client = ThriftClient.connect(server)) {
      logIn(client, userWith(Set.of()), PASSWORD);
      client.useNewKeyspace("Other");
      KsDef smuggling = Structs.keyspace("Other", 1).setCf_defs(List.of(new CfDef("Shop", "G")));
      assertRefused(
          "no SCHEMA permission", () -> client.system_add_column_family(new CfDef("Shop", "G")));
      client.system_drop_keyspace("Other");
      assertRefused("did not match", () -> client.system_add_keyspace(smuggling));
    }
  }

  @Test
  void aWrongPasswordLogsNobodyIn() throws TException {
    try (ThriftClient client = ThriftClient.connect(server)) {
      assertThatThrownBy(() -> logIn(client, userWith(Set.of(READ)), "wrong"))
          .isInstanceOf(AuthenticationException.class);
      assertRefused("You have not logged in", client::describe_keyspaces);
    }
  }

  private static void addOpenCases() {
    Predicate<Set<Right>> none = rights -> true;
    Map.<String, Call>of(
            "describe_cluster_name", c -> c.describe_cluster_name(),
            "describe_version", c -> c.describe_version(),
            "describe_partitioner", c -> c.describe_partitioner(),
            "describe_snitch", c -> c.describe_snitch(),
            "set_cql_version", c -> c.set_cql_version("3.0.0"),
            "login", c -> logIn(c, userWith(Set.of()), PASSWORD))
        .forEach((name, call) -> CASES.put(name, new Case(false, none, call)));
    CASES.put(
        "set_keyspace", new Case(false, rights -> !rights.isEmpty(), c -> c.set_keyspace("Shop")));
    add("trace_next_query", c -> c.trace_next_query());
    add("describe_keyspaces", c -> c.describe_keyspaces());
    add("describe_schema_versions", c -> c.describe_schema_versions());
    add("describe_token_map", c -> c.describe_token_map());
    add("execute_cql_query", c -> c.execute_cql_query(CQL2_SELECT, Compression.NONE), READ);
    add("prepare_cql_query", c -> c.prepare_cql_query(CQL2_SELECT, Compression.NONE));
    add(
        "execute_prepared_cql_query",
        c -> c.execute_prepared_cql_query(preparedCql2Id, List.of()),
        READ);
  }

  private static void addDataCases() {
    ColumnParent parent = parent("F");
    IndexClause clause = new IndexClause(List.of(), EMPTY, 1);
    add("get", c -> c.get(KEY, path("F", "a"), ONE), READ);
    add("get_slice", c -> c.get_slice(KEY, parent, EVERYTHING, ONE), READ);
    add("get_multi_slice", c -> c.get_multi_slice(new MultiSliceRequest()), READ);
    add("get_count", c -> c.get_count(KEY, parent, EVERYTHING, ONE), READ);
    add("multiget_slice", c -> c.multiget_slice(List.of(KEY), parent, EVERYTHING, ONE), READ);
    add("multiget_count", c -> c.multiget_count(List.of(KEY), parent, EVERYTHING, ONE), READ);
    add("get_range_slices", c -> c.get_range_slices(parent, EVERYTHING, allKeys(1), ONE), READ);
    add("get_paged_slice", c -> c.get_paged_slice("F", allKeys(1), EMPTY, ONE), READ);
    add("get_indexed_slices", c -> c.get_indexed_slices(parent, clause, EVERYTHING, ONE), READ);
    add("describe_splits", c -> c.describe_splits("F", "0", "0", 1), READ);
    add("describe_splits_ex", c -> c.describe_splits_ex("F", "0", "0", 1), READ);
    add("execute_cql3_query", c -> c.execute_cql3_query(SELECT, Compression.NONE, ONE), READ);
    add(
        "execute_prepared_cql3_query",
        c -> c.execute_prepared_cql3_query(preparedId, List.of(), ONE),
        READ);
    add("prepare_cql3_query", c -> c.prepare_cql3_query(SELECT, Compression.NONE), READ);
    add("insert", c -> c.insert(KEY, parent, COLUMN, ONE), WRITE);
    add("add", c -> c.add(KEY, parent, counter("a", 1), ONE), WRITE);
    add("remove", c -> c.remove(KEY, path("F", "a"), 1, ONE), WRITE);
    add("remove_counter", c -> c.remove_counter(KEY, path("F", "a"), ONE), WRITE);
    add("batch_mutate", c -> c.batch_mutate(batch("key", "F", put(COLUMN)), ONE), WRITE);
    add(
        "atomic_batch_mutate",
        c -> c.atomic_batch_mutate(batch("key", "F", put(COLUMN)), ONE),
        WRITE);
    add("truncate", c -> c.truncate("F"), WRITE);
    add("cas", c -> c.cas(KEY, "F", List.of(), List.of(COLUMN), SERIAL, ONE), READ, WRITE);
  }

  private static void addSchemaCases() {
    Map.<String, Call>of(
            "describe_keyspace", c -> c.describe_keyspace("Shop"),
            "describe_ring", c -> c.describe_ring("Shop"),
            "describe_local_ring", c -> c.describe_local_ring("Shop"))
        .forEach(
            (name, call) -> CASES.put(name, new Case(true, rights -> !rights.isEmpty(), call)));
    add("system_add_keyspace", c -> c.system_add_keyspace(Structs.keyspace("Shop", 1)), SCHEMA);
    add(
        "system_update_keyspace",
        c -> c.system_update_keyspace(Structs.keyspace("Shop", 1)),
        SCHEMA);
    add("system_drop_keyspace", c -> c.system_drop_keyspace("Spare"), SCHEMA);
    add(
        "system_add_column_family",
        c -> c.system_add_column_family(new CfDef("Shop", "F")),
        SCHEMA);
    add(
        "system_update_column_family",
        c -> c.system_update_column_family(new CfDef("Shop", "F")),
        SCHEMA);
    add("system_drop_column_family", c -> c.system_drop_column_family("Absent"), SCHEMA);
  }

  private static void add(String method, Call call, Right... needed) {
    CASES.put(method, new Case(true, rights -> rights.containsAll(List.of(needed)), call));
  }

  private static String outcome(Case attempt, ThriftClient client) {
    return String.valueOf(catchThrowable(() -> attempt.call.on(client)));
  }

  private static String userWith(Set<Right> rights) {
    return "user" + COMBINATIONS.indexOf(rights);
  }

  private static void logIn(ThriftClient client, String user, String password) throws TException {
    client.login(new AuthenticationRequest(Map.of("username", user, "password", password)));
  }

  private record Case(boolean needsLogin, Predicate<Set<Right>> enough, Call call) {}

  private interface Call {
    void on(ThriftClient client) throws TException;
  }
}
