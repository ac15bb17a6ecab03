package dev.heirloom.benchmark;

import dev.heirloom.testing.Project;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A server under measurement, in a process and a directory of its own. */
abstract sealed class Server implements AutoCloseable permits HeirloomServer, CassandraServer {
  /** Under the build's directory, since the system's temporary one may be in memory. */
  static final Path WORK = Project.ROOT.resolve("target/benchmark");

  protected final Path directory;
  private Meter meter;

  /** When a write is acknowledged. */
  enum Sync {
    ALWAYS,
    PERIODIC
  }

  Server() throws IOException {
    directory = Files.createTempDirectory(Files.createDirectories(WORK), "server");
  }

  abstract String name();

  abstract InetSocketAddress address();

  /** Starts the process, and returns once it listens. */
  protected abstract ProcessHandle launch() throws IOException;

  /** Stops the process cleanly, if it runs. */
  abstract void stop();

  /** Compacts, stops, and returns the directory that holds the benchmark's cells. */
  protected abstract Path compact() throws Exception;

  /** Returns the seconds from the launch to the first answer. */
  final double start() throws Exception {
    long start = System.nanoTime();
    meter = new Meter(launch());
    try (Worker worker = new Worker(address(), 0)) {
      worker.thrift.describe_version();
    }
    return (System.nanoTime() - start) / 1e9;
  }

  final double restart() throws Exception {
    stop();
    return start();
  }

  final Meter meter() {
    return meter;
  }

  /** This stops the server. */
  final double compactedMegabytes() throws Exception {
    try (Stream<Path> paths = Files.walk(compact())) {
      return paths.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum()
          / 1e6;
    }
  }

  @Override
  public final void close() {
    stop();
    Project.deleteTree(directory);
  }
}
