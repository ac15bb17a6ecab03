package dev.heirloom.benchmark;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.heirloom.rocks.RocksMaintenance;
import dev.heirloom.testing.Ports;
import dev.heirloom.testing.Project;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Heirloom as users start it, through the launcher. */
final class HeirloomServer extends Server {
  private final InetSocketAddress address;
  private final Sync sync;
  private Process process;

  HeirloomServer(String host, Sync sync) throws IOException {
    this.address = new InetSocketAddress(host, Ports.free());
    this.sync = sync;
  }

  /** Lays out a copy as the archive has it, which an edit during the run does not rebuild. */
  static void install() throws IOException {
    Path bin = Files.createDirectories(WORK.resolve("bin"));
    Path lib = Files.createDirectories(WORK.resolve("lib"));
    Files.copy(Project.ROOT.resolve("cli/heirloom"), bin.resolve("heirloom"), REPLACE_EXISTING);
    Files.copy(
        Project.ROOT.resolve("target/heirloom.jar"), lib.resolve("heirloom.jar"), REPLACE_EXISTING);
  }

  /** Runs a command of the launcher, and adds what it prints to the benchmark's log. */
  static Process heirloom(Object... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(WORK.resolve("bin/heirloom").toString());
    List.of(arguments).forEach(argument -> command.add(argument.toString()));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(Redirect.appendTo(WORK.resolve("heirloom.log").toFile()))
        .start();
  }

  @Override
  String name() {
    return "Heirloom";
  }

  @Override
  InetSocketAddress address() {
    return address;
  }

  @Override
  protected ProcessHandle launch() throws IOException {
    process =
        heirloom(
            "serve",
            "--data=" + directory,
            "--listen=" + address.getHostString(),
            "--port=" + address.getPort(),
            "--sync=" + sync.name().toLowerCase(Locale.ROOT));
    Ports.awaitListener(process, address.getHostString(), address.getPort());
    return process.toHandle();
  }

  @Override
  void stop() {
    if (process != null) {
      process.destroy();
      process.onExit().join();
    }
  }

  @Override
  protected Path compact() throws IOException {
    stop();
    RocksMaintenance.compact(directory);
    return directory;
  }
}
