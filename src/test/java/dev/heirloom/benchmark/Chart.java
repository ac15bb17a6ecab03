package dev.heirloom.benchmark;

import java.util.Collections;
import java.util.Locale;
import java.util.Map;

/** Draws ratios as an SVG bar chart, with a line where the two servers are equal. */
final class Chart {
  private static final int WIDTH = 720;
  private static final int LEFT = 130;
  private static final int TOP = 48;
  private static final int LONGEST_BAR = 520;
  private static final int ROW = 26;

  private final StringBuilder svg = new StringBuilder();

  private Chart() {}

  static String draw(String title, Map<String, Double> ratios) {
    Chart chart = new Chart();
    double unit = LONGEST_BAR / Math.max(1, Collections.max(ratios.values()));
    int bottom = TOP + ratios.size() * ROW;
    chart.add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' role='img'"
            + " font-family='sans-serif' font-size='14' fill='#1f2328'>",
        WIDTH, bottom + 32);
    chart.add("<title>%s</title>", title);
    chart.add("<rect width='100%%' height='100%%' fill='white'/>");
    chart.add("<text x='16' y='28' font-weight='bold'>%s</text>", title);
    chart.add("<path d='M%.1f %d V%d' stroke='#8c959f'/>", LEFT + unit, TOP - 6, bottom);
    chart.add("<text x='%.1f' y='%d' text-anchor='middle'>equal</text>", LEFT + unit, bottom + 18);
    int y = TOP;
    for (Map.Entry<String, Double> ratio : ratios.entrySet()) {
      chart.bar(y, ratio.getKey(), ratio.getValue(), unit);
      y += ROW;
    }
    chart.add("</svg>");
    return chart.svg.toString();
  }

  private void bar(int y, String label, double ratio, double unit) {
    String colour = ratio >= 1 ? "#2f6f9f" : "#c4572d";
    double end = LEFT + Math.max(1, ratio) * unit;
    add("<text x='%d' y='%d' text-anchor='end'>%s</text>", LEFT - 8, y + 14, label);
    add("<rect x='%d' y='%d' width='%.1f' height='18' fill='%s'/>", LEFT, y, ratio * unit, colour);
    add("<text x='%.1f' y='%d'>%s</text>", end + 6, y + 14, Report.text(ratio));
  }

  private void add(String format, Object... arguments) {
    svg.append(String.format(Locale.ROOT, format, arguments)).append('\n');
  }
}
