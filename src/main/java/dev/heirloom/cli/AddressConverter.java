package dev.heirloom.cli;

import java.net.InetSocketAddress;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code host}, {@code host:port} or {@code [v6 address]:port}. */
abstract class AddressConverter implements ITypeConverter<InetSocketAddress> {
  private static final Pattern FORM = Pattern.compile("(\\[.+]|[^:\\s]+)(?::(\\d{1,5}))?");

  private final int defaultPort;

  AddressConverter(int defaultPort) {
    this.defaultPort = defaultPort;
  }

  @Override
  public InetSocketAddress convert(String text) {
    Matcher parts = FORM.matcher(text.strip());
    if (!parts.matches() || (parts.group(2) != null && Integer.parseInt(parts.group(2)) > 0xffff)) {
      throw new TypeConversionException("'" + text + "' is not HOST or HOST:PORT");
    }
    int port = parts.group(2) == null ? defaultPort : Integer.parseInt(parts.group(2));
    InetSocketAddress address = new InetSocketAddress(parts.group(1), port);
    if (address.isUnresolved()) {
      throw new TypeConversionException("there is no host called '" + parts.group(1) + "'");
    }
    return address;
  }
}
