package dev.heirloom.migrate.importing;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Progress;
import dev.heirloom.migrate.nodes.Findings;
import dev.heirloom.migrate.nodes.SourceCluster;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Timestamps;
import dev.heirloom.testing.Release;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A data directory that a test imports into, with what the last import said. */
final class Imported implements Findings {
  final List<String> problems = new CopyOnWriteArrayList<>();
  final List<String> notes = new CopyOnWriteArrayList<>();
  final Path directory;
  Instant now;
  Progress progress = Progress.NONE;
  long filesRead;

  Imported(Path directory, Instant now) {
    this.directory = directory;
    this.now = now;
  }

  /** Imports the live files if {@code snapshot} is null. */
  Imported from(List<Path> nodes, String snapshot, String... keyspaces) throws IOException {
    return from(
        new SourceCluster.Request(
            nodes.stream().map(List::of).toList(), Set.of(keyspaces), snapshot, Schema.EMPTY));
  }

  Imported from(SourceCluster.Request request) throws IOException {
    problems.clear();
    notes.clear();
    filesRead = 0;
    Import.run(
        request,
        directory,
        new Timestamps(() -> now),
        this,
        progress,
        counts -> filesRead += counts.files());
    return this;
  }

  /** Serves the directory for as long as {@code use} takes. */
  <T> T ask(Function<HeirloomClient, T> use) throws IOException {
    try (Heirloom server = Heirloom.builder().directory(directory).clock(() -> now).start();
        HeirloomClient client = HeirloomClient.connect(server.host(), server.port())) {
      return use.apply(client);
    }
  }

  List<String> answers(Release release, String keyspace) throws IOException {
    return ask(client -> Answers.of(client, release, keyspace));
  }

  @Override
  public void problem(String message) {
    problems.add(message);
  }

  @Override
  public void note(String message) {
    notes.add(message);
  }
}
