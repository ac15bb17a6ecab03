package dev.heirloom.type;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;

/** The scalar types that are neither numbers nor times. */
final class PlainCodecs {
  private PlainCodecs() {}

  /** Any bytes, in unsigned order. */
  static class Blobs implements ScalarCodec {

    @Override
    public void appendKey(Bytes value, ByteSink key) {
      key.putEscaped(value);
    }

    @Override
    public String format(Bytes value) {
      return value.toHex();
    }

    @Override
    public Bytes parse(String text) {
      return Bytes.ofHex(text);
    }
  }

  /** Eight bytes, which Cassandra orders and prints as a blob. */
  static final class Counters extends Blobs {
    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSizeOrEmpty(value, Long.BYTES, "Expected 8 or 0 byte long");
    }
  }

  static class Utf8 extends Blobs {
    @Override
    public void validate(Bytes value) {
      if (!isLaxUtf8(value)) {
        throw new InvalidValueException("String didn't validate.");
      }
    }

    @Override
    public String format(Bytes value) {
      return value.toUtf8();
    }

    /** Encoding alone would turn half a surrogate pair into a question mark. */
    @Override
    public Bytes parse(String text) {
      Bytes encoded = Bytes.ofUtf8(text);
      if (!encoded.toUtf8().equals(text)) {
        throw new IllegalArgumentException();
      }
      return encoded;
    }

    /** A strict decoder would refuse data that Cassandra holds, such as surrogates and c080. */
    private static boolean isLaxUtf8(Bytes value) {
      int position = 0;
      while (position < value.length()) {
        int lead = value.get(position) & 0xff;
        if (lead < 0x80) {
          position++;
          continue;
        }
        int length = Integer.numberOfLeadingZeros(~(lead << 24));
        int end = position + length;
        if (length < 2 || length > 4 || end > value.length()) {
          return false;
        }
        if (!mayFollow(lead, value.get(position + 1) & 0xff)) {
          return false;
        }
        for (position += 2; position < end; position++) {
          if (!isContinuation(value.get(position))) {
            return false;
          }
        }
      }
      return true;
    }

    private static boolean mayFollow(int lead, int second) {
      return switch (lead) {
        case 0xc0 -> second == 0x80;
        case 0xc1 -> false;
        case 0xe0 -> second < 0x80 || second >= 0xa0;
        case 0xf0 -> (second & 0x30) != 0;
        default -> isContinuation(second);
      };
    }

    private static boolean isContinuation(int octet) {
      return (octet & 0xc0) == 0x80;
    }
  }

  static final class Ascii extends Utf8 {
    @Override
    public void validate(Bytes value) {
      for (int i = 0; i < value.length(); i++) {
        if (value.get(i) < 0) {
          throw new InvalidValueException("Invalid byte for ascii: " + value.get(i));
        }
      }
    }
  }

  static final class Booleans implements ScalarCodec {
    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSizeOrEmpty(value, 1, "Expected 1 or 0 byte value");
    }

    @Override
    public void appendKey(Bytes value, ByteSink key) {
      key.putByte(value.get(0) == 0 ? 0 : 1);
    }

    @Override
    public String format(Bytes value) {
      return Boolean.toString(value.get(0) != 0);
    }

    @Override
    public Bytes parse(String text) {
      return switch (text.toLowerCase(Locale.ROOT)) {
        case "true" -> Bytes.ofHex("01");
        case "false" -> Bytes.ofHex("00");
        default -> throw new IllegalArgumentException();
      };
    }
  }

  static final class InetAddresses extends Blobs {
    private static final String OCTET = "(25[0-5]|2[0-4]\\d|[01]?\\d?\\d)";
    private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
    private static final Pattern IPV6 = Pattern.compile("[\\p{XDigit}.]*:[\\p{XDigit}:.]+");

    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSizeOrEmpty(
          value, value.length() == 4 ? 4 : 16, "Expected 4 or 16 byte inetaddress");
    }

    @Override
    public String format(Bytes value) {
      try {
        return InetAddress.getByAddress(value.toArray()).getHostAddress();
      } catch (UnknownHostException e) {
        throw new InvalidValueException(value + " is not an address");
      }
    }

    /** Only literals reach the JDK, which would look anything else up in the DNS. */
    @Override
    @SuppressWarnings("AddressSelection")
    public Bytes parse(String text) {
      boolean isVersion6 = IPV6.matcher(text).matches();
      if (!isVersion6 && !IPV4.matcher(text).matches()) {
        throw new IllegalArgumentException();
      }
      try {
        return Bytes.wrap(InetAddress.getByName(isVersion6 ? "[" + text + "]" : text).getAddress());
      } catch (UnknownHostException e) {
        throw new IllegalArgumentException(e);
      }
    }
  }

  /** UUIDs by their version, and those of version 1 by their time. */
  static class AnyUuids implements ScalarCodec {
    private static final Pattern TEXT =
        Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSizeOrEmpty(value, 16, "UUID should be 16 or 0 bytes");
    }

    @Override
    public void appendKey(Bytes value, ByteSink key) {
      key.putByte(version(value))
          .putLong(version(value) == 1 ? timeFirst(value) : value.getLong(0))
          .putLong(value.getLong(8));
    }

    @Override
    public String format(Bytes value) {
      return Uuids.fromBytes(value).toString();
    }

    @Override
    public Bytes parse(String text) {
      if (!TEXT.matcher(text).matches()) {
        throw new IllegalArgumentException();
      }
      return Uuids.toBytes(UUID.fromString(text));
    }

    static int version(Bytes uuid) {
      return (uuid.get(6) >> 4) & 0xf;
    }

    /**
     * A version 1 UUID has its time as low, middle and high parts. This puts the high one first.
     */
    static long timeFirst(Bytes uuid) {
      long half = uuid.getLong(0);
      return half << 48 | (half & 0xffff0000L) << 16 | half >>> 32;
    }
  }

  /** UUIDs as two signed numbers. */
  static final class LexicalUuids extends AnyUuids {
    @Override
    public void appendKey(Bytes value, ByteSink key) {
      key.putLong(value.getLong(0) ^ Long.MIN_VALUE).putLong(value.getLong(8) ^ Long.MIN_VALUE);
    }
  }

  /** UUIDs of version 1, by their time and then by their other bytes, each signed. */
  static final class TimeUuids extends AnyUuids {
    private static final long SIGN_OF_EACH_BYTE = 0x8080808080808080L;

    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSizeOrEmpty(value, 16, "TimeUUID should be 16 or 0 bytes");
      if (!value.isEmpty() && version(value) != 1) {
        throw new InvalidValueException("Invalid version for TimeUUID type.");
      }
    }

    @Override
    public void appendKey(Bytes value, ByteSink key) {
      key.putLong(timeFirst(value)).putLong(value.getLong(8) ^ SIGN_OF_EACH_BYTE);
    }
  }
}
