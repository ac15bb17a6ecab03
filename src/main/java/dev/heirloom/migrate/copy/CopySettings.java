package dev.heirloom.migrate.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.bulk.Throttle;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.UnknownExpiry;
import java.util.List;
import java.util.UUID;

/**
 * What to copy or verify, and how.
 *
 * @param tables the families and tables, or none for all
 * @param throttle what the source's reads are kept to
 * @param prunes whether cells that only the target has are deleted
 * @param allowsReordering whether rows in the order of their keys may go to a hashed ring
 */
public record CopySettings(
    ConnectionSettings from,
    ConnectionSettings to,
    String keyspace,
    List<String> tables,
    int threads,
    Throttle throttle,
    boolean prunes,
    boolean allowsReordering,
    UnknownExpiry unknownExpiry) {

  /** The same for two copies only if one could go on from where the other stopped. */
  public UUID job() {
    String job =
        List.of(from.address(), to.address(), keyspace, tables, prunes, unknownExpiry).toString();
    return UUID.nameUUIDFromBytes(job.getBytes(UTF_8));
  }
}
