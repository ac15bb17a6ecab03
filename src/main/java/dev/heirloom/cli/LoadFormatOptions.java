package dev.heirloom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.csv.CsvDialect;
import dev.heirloom.csv.CsvFormat;
import dev.heirloom.shell.classic.TypeFunction;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** What {@code load} may need to be told about a file. */
final class LoadFormatOptions {
  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The file's character set (default: ${DEFAULT-VALUE}).")
  Charset encoding = UTF_8;

  @Option(
      names = "--separator",
      paramLabel = "CHAR",
      converter = Separator.class,
      description = "What parts the fields, or 'tab' (default: whichever of , ; | and tab fits).")
  @Nullable Character separator;

  @Option(
      names = "--header",
      negatable = true,
      description = "Whether a line names the fields; needed when all are given by position.")
  @Nullable Boolean header;

  @Option(
      names = "--decimal-mark",
      paramLabel = "CHAR",
      converter = DecimalMark.class,
      description = "A comma or a point; needed for numbers such as 12,5 or 1,234.")
  @Nullable Character decimalMark;

  @Option(
      names = "--date-format",
      paramLabel = "PATTERN",
      description = "Such as dd/MM/yyyy, millis or seconds; needed for ambiguous dates.")
  @Nullable String dateFormat;

  @Option(
      names = "--time-zone",
      paramLabel = "ZONE",
      description = "The zone of times that name none (default: ${DEFAULT-VALUE}).")
  ZoneId timeZone = ZoneId.of("UTC");

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      converter = Dialect.class,
      description = "How it is quoted: cqlsh, dsbulk, quoted-lines or plain.")
  @Nullable CsvDialect dialect;

  @Option(names = "--skip-comments", description = "Pass over lines that start with #.")
  boolean skipComments;

  @Option(
      names = "--assume",
      split = ",",
      paramLabel = "[PART=]TYPE",
      description =
          "Read keys, names or values that have no type as this, such as utf8 or values=long.")
  List<String> assumptions = new ArrayList<>();

  CsvFormat format() {
    CsvFormat format = new CsvFormat();
    for (String assumption : assumptions) {
      int equals = assumption.indexOf('=');
      List<CsvFormat.Part> parts =
          Arrays.stream(CsvFormat.Part.values())
              .filter(
                  part ->
                      equals < 0 || part.name().equalsIgnoreCase(assumption.substring(0, equals)))
              .toList();
      if (parts.isEmpty()) {
        throw new CommandFailure("--assume " + assumption + ": the part is keys, names or values");
      }
      parts.forEach(
          part -> format.assume(part, TypeFunction.typeNamed(assumption.substring(equals + 1))));
    }
    return format
        .dialect(dialect)
        .skipComments(skipComments)
        .encoding(encoding)
        .separator(separator)
        .header(header)
        .decimalMark(decimalMark)
        .dateFormat(dateFormat)
        .timeZone(timeZone);
  }

  static final class Dialect implements ITypeConverter<CsvDialect> {
    @Override
    public CsvDialect convert(String text) {
      return Arrays.stream(CsvDialect.values())
          .filter(dialect -> dialect.name().equalsIgnoreCase(text.replace('-', '_')))
          .findAny()
          .orElseThrow(
              () -> new TypeConversionException("give cqlsh, dsbulk, quoted-lines or plain"));
    }
  }

  static final class Separator implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      if (text.equals("tab") || text.equals("\\t")) {
        return '\t';
      }
      if (!text.matches("[^\"#\\r\\n]") || text.length() > 1) {
        throw new TypeConversionException("give 'tab', or one character other than \" and #");
      }
      return text.charAt(0);
    }
  }

  static final class DecimalMark implements ITypeConverter<Character> {
    @Override
    public Character convert(String text) {
      if (!text.matches("[.,]")) {
        throw new TypeConversionException("give a comma or a point");
      }
      return text.charAt(0);
    }
  }
}
