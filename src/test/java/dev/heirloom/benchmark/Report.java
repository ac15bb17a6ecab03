package dev.heirloom.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Markdown that goes to standard output and to a file as it is measured, and ends in a summary. */
final class Report {
  private final Path file;
  private final List<Object[]> summary = new ArrayList<>();

  Report(Path file) throws IOException {
    this.file = Files.writeString(file, "");
  }

  void line(String text) throws IOException {
    System.out.println(text);
    Files.writeString(file, text + "\n", StandardOpenOption.APPEND);
  }

  void table(String title, String... columns) throws IOException {
    line("\n## " + title + "\n");
    row((Object[]) columns);
    line("|---" + "|--:".repeat(columns.length - 1) + "|");
  }

  void row(Object... cells) throws IOException {
    line(Stream.of(cells).map(Report::text).collect(Collectors.joining(" | ", "| ", " |")));
  }

  void atLeast(String measure, double measured, double target) {
    judge(measure, measured, "at least " + text(target), measured >= target);
  }

  void atMost(String measure, double measured, double target) {
    judge(measure, measured, "at most " + text(target), measured <= target);
  }

  void summarize() throws IOException {
    table("Targets", "Measure", "Measured", "Target", "Met");
    for (Object[] row : summary) {
      row(row);
    }
  }

  private void judge(String measure, double measured, String target, boolean met) {
    summary.add(new Object[] {measure, measured, target, met ? "yes" : "**no**"});
  }

  /** Numbers get three significant digits, or all of their whole part. */
  static String text(Object cell) {
    if (cell instanceof Double number) {
      int decimals = number < 10 ? 2 : number < 100 ? 1 : 0;
      return String.format(Locale.ROOT, "%,." + decimals + "f", number);
    }
    return cell.toString();
  }
}
