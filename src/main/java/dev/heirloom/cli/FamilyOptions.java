package dev.heirloom.cli;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.thrift.ConsistencyLevel;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The column family that a tool loads or exports, and the way to it. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class FamilyOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Mixin ConnectionOptions connection;

  @Option(
      names = {"--column-family", "--table"},
      required = true,
      paramLabel = "NAME",
      description = "The column family or CQL table.")
  String family;

  @Option(
      names = "--consistency",
      paramLabel = "LEVEL",
      description = "The consistency level, such as QUORUM (default: ${DEFAULT-VALUE}).")
  ConsistencyLevel consistency = ConsistencyLevel.ONE;

  ConnectionSettings settings() {
    if (connection.keyspace == null) {
      throw new ParameterException(
          spec.commandLine(), "Missing required option: '--keyspace=NAME'");
    }
    return connection.settings().withConsistency(consistency);
  }
}
