package dev.heirloom.cli;

import dev.heirloom.server.Limits;
import picocli.CommandLine.Option;

/** The options of {@code serve} that set its {@link Limits}. */
final class ServeLimitOptions {
  static final int MEBIBYTE = 1 << 20;

  @Option(
      names = "--max-frame-mb",
      paramLabel = "MIB",
      description = "The largest request (default: ${DEFAULT-VALUE}).")
  int frame = Limits.DEFAULTS.frameBytes() / MEBIBYTE;

  @Option(
      names = "--max-answer-mb",
      paramLabel = "MIB",
      description = "The largest answer (default: ${DEFAULT-VALUE}).")
  int answer = Limits.DEFAULTS.answerBytes() / MEBIBYTE;

  @Option(
      names = "--max-buffered-mb",
      paramLabel = "MIB",
      description = "Memory for all large requests and answers (default: ${DEFAULT-VALUE}).")
  int buffered = (int) (Limits.DEFAULTS.bufferedBytes() / MEBIBYTE);

  @Option(
      names = "--max-connections",
      paramLabel = "N",
      description = "Connections open at once (default: ${DEFAULT-VALUE}).")
  int connections = Limits.DEFAULTS.connections();

  @Option(
      names = "--max-nesting",
      paramLabel = "N",
      description = "Depth of structs and collections in a request (default: ${DEFAULT-VALUE}).")
  int nesting = Limits.DEFAULTS.nesting();

  Limits limits() {
    try {
      return new Limits(
          bytes(frame), bytes(answer), connections, (long) buffered * MEBIBYTE, nesting);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()));
    }
  }

  private static int bytes(int mebibytes) {
    return (int) Math.max(0, Math.min(Integer.MAX_VALUE, (long) mebibytes * MEBIBYTE));
  }
}
