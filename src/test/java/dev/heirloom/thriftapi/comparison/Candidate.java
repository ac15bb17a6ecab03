package dev.heirloom.thriftapi.comparison;

import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The back end that is compared with Cassandra 2.2.
 *
 * @param behind the release behind a gateway, or null for the embedded store
 * @param isCompact whether families are made on that node's own Thrift port, as before an upgrade
 */
record Candidate(Release behind, boolean isCompact) {
  static final String ALL = "dev.heirloom.thriftapi.comparison.Candidate#all";
  static final String WITH_COMPACT = "dev.heirloom.thriftapi.comparison.Candidate#withCompact";

  /** The embedded store, and a gateway to each release. */
  static List<Candidate> all() {
    List<Candidate> all = new ArrayList<>(List.of(new Candidate(null, false)));
    TestGateway.releases().forEach(release -> all.add(new Candidate(release, false)));
    return all;
  }

  static List<Candidate> withCompact() {
    return Stream.concat(
            all().stream(),
            TestGateway.releases().stream()
                .filter(Release::hasThrift)
                .map(release -> new Candidate(release, true)))
        .toList();
  }

  @Override
  public String toString() {
    return behind == null
        ? "embedded"
        : "gateway to " + behind.version() + (isCompact ? ", compact" : "");
  }
}
