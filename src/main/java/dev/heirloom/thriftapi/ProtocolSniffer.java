package dev.heirloom.thriftapi;

import static dev.heirloom.thriftapi.ThriftFraming.HEADER_BYTES;

import dev.heirloom.type.Bytes;
import java.net.ProtocolException;
import java.util.List;
import java.util.stream.Stream;

/** Tells from the first bytes of a frame whether a client speaks something else, and what. */
final class ProtocolSniffer {
  private static final byte STRICT_BINARY = (byte) 0x80;

  /** An old client starts with the length of the method's name, whose first byte is zero. */
  private static final byte OLD_BINARY = 0;

  private static final byte COMPACT = (byte) 0x82;
  private static final Bytes UNFRAMED = Bytes.ofHex("8001");
  private static final Bytes TLS = Bytes.ofHex("1603");
  private static final List<Bytes> HTTP =
      Stream.of("GET ", "HEAD", "POST", "PUT ", "DELE", "OPTI", "PATC", "CONN", "PRI ")
          .map(Bytes::ofUtf8)
          .toList();
  private static final byte CQL_STARTUP = 1;
  private static final byte CQL_OPTIONS = 5;

  private ProtocolSniffer() {}

  /** Checks a frame's length, and the first byte of its message if that has arrived. */
  static void check(Bytes opening) throws ProtocolException {
    byte first = opening.length() > HEADER_BYTES ? opening.get(HEADER_BYTES) : STRICT_BINARY;
    if (opening.getInt(0) <= 0 || (first != STRICT_BINARY && first != OLD_BINARY)) {
      throw new ProtocolException(explain(opening, first));
    }
  }

  private static String explain(Bytes opening, byte first) {
    if (opening.startsWith(UNFRAMED)) {
      return "it uses an unframed transport; set the client to use TFramedTransport";
    }
    if (opening.startsWith(TLS)) {
      return "it starts TLS where none is expected; give the server a --keystore, or turn TLS off"
          + " in the client";
    }
    if (HTTP.stream().anyMatch(opening::startsWith)) {
      return "it speaks HTTP; this is the Thrift port, and metrics are on the --metrics-port";
    }
    if (opening.get(0) == COMPACT || first == COMPACT) {
      return "it uses the compact protocol; set the client to use TBinaryProtocol";
    }
    if (opening.get(0) > 0 && (first == CQL_STARTUP || first == CQL_OPTIONS)) {
      return "it speaks CQL's native protocol; this is the Thrift port, and that one is the --native-port";
    }

    if (opening.getInt(0) < 0) {
      return "it sent a frame length of " + opening.getInt(0);
    }
    return "it does not speak framed Thrift; set the client to use TFramedTransport and"
        + " TBinaryProtocol";
  }
}
