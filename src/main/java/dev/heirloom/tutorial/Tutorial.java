package dev.heirloom.tutorial;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Slice;
import dev.heirloom.csv.CsvLoader;
import dev.heirloom.csv.CsvMapping;
import dev.heirloom.shell.Scripts;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeText;
import dev.heirloom.type.DataType;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.StringReader;
import java.io.Writer;

/** Runs the examples against an empty server, and prints what each asks and gets. */
public final class Tutorial {
  private static final int CELLS_SHOWN = 3;

  private final HeirloomClient client;
  private final PrintWriter out;

  public Tutorial(HeirloomClient client, PrintWriter out) {
    this.client = client;
    this.out = out;
  }

  public void run() throws IOException {
    loadCities();
    out.println();
    out.println("Each bound ends in its end-of-component byte, which the client works out:");
    out.println("-1 sorts before every name under the bound, and +1 after them all.");

    CityQueries cities = new CityQueries(client);
    show("All of US", cities.inCountry("US"));
    show("US:CA", cities.inState("US", "CA"));
    show("US:CA cities that start with \"San \"", cities.startingWith("US", "CA", "San "));
    show("US:WV to US:WY", cities.inStates("US", "WV", "WY"));
    show("The last three of US:TX, backwards", cities.lastInState("US", "TX", 3));
    show("US:WY, with a state-level cell of two components", StateCell.describeWyoming(client));

    Scripts.runCli(client, new StringReader(CityIndex.SCHEMA), Writer.nullWriter());
    CityIndex index = new CityIndex(client);
    cities.inState("US", "ID").forEach(index::add);
    show(
        "A DynamicCompositeType index of US:ID, by time zone", index.inZone("America/Los_Angeles"));
    show("The same row, by length of name: 9 to 10 letters", index.withNameLength(9, 10));
  }

  private void loadCities() throws IOException {
    try (Reader script = new InputStreamReader(resource("cli/tutorial.cli"), UTF_8)) {
      Scripts.runCli(client, script, Writer.nullWriter());
    }
    out.println("Created Tutorial.CountryStateCity with cli/tutorial.cli.");
    CsvMapping mapping =
        new CsvMapping().rowKey("ALL").name("country", "state", "city").value("timezone");
    try (InputStream csv = resource("data/cities.csv")) {
      long cells = new CsvLoader(client.settings(), "CountryStateCity", mapping).load(csv).cells();
      out.printf(
          "Loaded %s cities from data/cities.csv (GeoNames, CC BY 4.0) into row ALL.%n", cells);
    }
  }

  private void show(String title, Slice slice) {
    out.printf("%n%s%n", title);
    out.printf("  start   %s%n", bound(slice.nameType(), slice.start()));
    out.printf("  finish  %s%n", bound(slice.nameType(), slice.finish()));
    slice.stream().limit(CELLS_SHOWN).forEach(cell -> out.println("    " + cell));
    long count = slice.count();
    if (count > CELLS_SHOWN) {
      out.println("    ...");
    }
    out.printf("  count   %s%n", count);
  }

  private static String bound(DataType type, Bytes bound) {
    CompositeText text = CompositeText.split(type.format(bound));
    String parts = text.parts().stream().collect(joining("\", \"", "(\"", "\")"));
    return parts + (text.end() > 0 ? " +" : " ") + text.end();
  }

  private static InputStream resource(String path) throws FileNotFoundException {
    InputStream stream = Tutorial.class.getResourceAsStream("/" + path);
    if (stream == null) {
      throw new FileNotFoundException(path + " is not on the class path");
    }
    return stream;
  }
}
