package dev.heirloom.cli;

import dev.heirloom.model.Cell;
import java.net.InetAddress;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.ZoneId;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the kinds of value that several commands take, and says what is expected of each. */
final class Converters {
  private Converters() {}

  static void register(CommandLine line) {
    line.registerConverter(String.class, Converters::intact);
    line.registerConverter(Path.class, text -> Path.of(intact(text)));
    // For these types, picocli's own messages quote Java's exceptions.
    line.registerConverter(
        Charset.class, expecting("an encoding such as windows-1252", Charset::forName));
    line.registerConverter(
        ZoneId.class, expecting("a zone such as Europe/Oslo or +01:00", ZoneId::of));
    line.registerConverter(
        InetAddress.class, expecting("an address or a known host", InetAddress::getByName));
  }

  /** The JVM decodes arguments by the locale, and puts U+FFFD for any byte that does not fit. */
  private static String intact(String argument) {
    if (argument.indexOf('\ufffd') >= 0) {
      throw new TypeConversionException(
          "it is not text in the locale's encoding; set one that fits, as in LC_ALL=C.UTF-8");
    }
    return argument;
  }

  private static <T> ITypeConverter<T> expecting(String what, ITypeConverter<T> converter) {
    return text -> {
      try {
        return converter.convert(text);
      } catch (Exception e) {
        throw new TypeConversionException("'" + text + "' is not " + what);
      }
    };
  }

  private static int number(String text, String what, int most) {
    if (!text.matches("\\d{1,9}") || Integer.parseInt(text) > most) {
      throw new TypeConversionException(what + " from 0 to " + most);
    }
    return Integer.parseInt(text);
  }

  static final class Port implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return number(text, "a port is a number", 65_535);
    }
  }

  static final class Seconds implements ITypeConverter<Integer> {
    @Override
    public Integer convert(String text) {
      return number(text, "give a number of seconds", Cell.LONGEST_TTL);
    }
  }
}
