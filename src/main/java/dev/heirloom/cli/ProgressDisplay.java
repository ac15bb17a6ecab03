package dev.heirloom.cli;

import dev.heirloom.client.Progress;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar for each stage of a job, drawn only at a terminal and gone when it ends. */
final class ProgressDisplay implements Progress, AutoCloseable {
  private final boolean atTerminal = Terminals.console().isPresent();

  private @Nullable ProgressBar bar;

  @Override
  public synchronized void report(String stage, long done, long total) {
    if (!atTerminal) {
      return;
    }
    if (bar == null || !bar.getTaskName().equals(stage)) {
      close();
      bar =
          new ProgressBarBuilder()
              .setTaskName(stage)
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(200)
              .clearDisplayOnFinish()
              .build();
    }
    bar.stepTo(done);
  }

  @Override
  public synchronized void close() {
    if (bar != null) {
      bar.close();
      bar = null;
    }
  }
}
