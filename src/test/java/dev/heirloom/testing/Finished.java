package dev.heirloom.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A process that has run to its end, with what it printed. */
public record Finished(int status, String out, String err) {
  /** Runs a command without input, for five minutes at most. */
  public static Finished run(ProcessBuilder command) throws IOException, InterruptedException {
    Path directory = Files.createTempDirectory("process");
    Path out = directory.resolve("out");
    Path err = directory.resolve("err");
    Process process = command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(5, TimeUnit.MINUTES)) {
        throw new AssertionError(command.command() + " did not end:\n" + Files.readString(err));
      }
      return new Finished(process.exitValue(), Files.readString(out), Files.readString(err));
    } finally {
      process.destroyForcibly();
      Project.deleteTree(directory);
    }
  }
}
