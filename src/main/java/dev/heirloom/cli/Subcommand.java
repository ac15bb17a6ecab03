package dev.heirloom.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** What the commands share. One that throws is reported by {@link Main}. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class Subcommand implements Callable<Integer> {
  private static final int MOST_THREADS = 64;

  @Spec CommandSpec spec;
  private boolean hasFailed;

  abstract void run() throws IOException, InterruptedException;

  @Override
  public final Integer call() throws IOException, InterruptedException {
    run();
    return hasFailed ? ExitCode.SOFTWARE : ExitCode.OK;
  }

  /** Makes the status 1, for a command that has already printed why. */
  final void failUnless(boolean succeeded) {
    hasFailed |= !succeeded;
  }

  /** Refuses a command line that breaks a rule, as picocli does for its own rules. */
  final void require(boolean holds, String rule) {
    if (!holds) {
      throw new ParameterException(spec.commandLine(), rule);
    }
  }

  final void checkThreads(int threads) {
    require(threads >= 1 && threads <= MOST_THREADS, "--threads must be from 1 to " + MOST_THREADS);
  }

  final void printf(String format, Object... values) {
    out().printf(format, values);
  }

  final PrintWriter out() {
    return spec.commandLine().getOut();
  }

  final PrintWriter err() {
    return spec.commandLine().getErr();
  }
}
