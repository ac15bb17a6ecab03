package dev.heirloom.cli;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.tutorial.Tutorial;
import java.io.IOException;
import picocli.CommandLine.Command;

/** {@code heirloom tutorial}. */
@Command(
    name = "tutorial",
    description = {
      "Load the world's cities into a temporary server, and show composite slices of them.",
      "It uses a free port and leaves nothing behind."
    },
    footer = "%nExample:%n  heirloom tutorial")
final class TutorialCommand extends Subcommand {
  @Override
  void run() throws IOException {
    // After Ctrl-C the JVM waits for the few queries, so that the directory is still deleted.
    try (StopSignal stop = new StopSignal();
        Heirloom server = Heirloom.builder().start();
        HeirloomClient client = HeirloomClient.connect(server.host(), server.port())) {
      out().println("Started a temporary server on " + client.settings().address() + ".");
      new Tutorial(client, out()).run();
    }
    printf("%nThe server and its data are gone. docs/tutorial.md explains each query.%n");
  }
}
