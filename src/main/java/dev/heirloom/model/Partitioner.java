package dev.heirloom.model;

import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.math.BigInteger;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Optional;

/** Places rows on the ring. Clients compute tokens too, so each must match Cassandra's exactly. */
public enum Partitioner {
  MURMUR3("Murmur3Partitioner") {
    @Override
    public Token tokenOf(Bytes key) {
      long hash = Murmur3.hash(key);
      return key.isEmpty() ? Token.MINIMUM : token(hash == Long.MIN_VALUE ? Long.MAX_VALUE : hash);
    }

    @Override
    Token read(String text) {
      return token(Long.parseLong(text));
    }

    @Override
    public String format(Token token) {
      return Long.toString((token.isMinimum() ? 0 : token.ordered().getLong(0)) ^ Long.MIN_VALUE);
    }

    private Token token(long value) {
      return value == Long.MIN_VALUE
          ? Token.MINIMUM
          : new Token(Bytes.ofLong(value ^ Long.MIN_VALUE));
    }
  },

  RANDOM("RandomPartitioner") {
    @Override
    public Token tokenOf(Bytes key) {
      try {
        byte[] digest = MessageDigest.getInstance("MD5").digest(key.toArray());
        return key.isEmpty() ? Token.MINIMUM : token(new BigInteger(digest).abs());
      } catch (NoSuchAlgorithmException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    Token read(String text) {
      BigInteger value = new BigInteger(text);
      if (value.signum() < 0) {
        return Token.MINIMUM;
      }
      if (value.compareTo(BigInteger.ONE.shiftLeft(127)) > 0) {
        throw new IllegalArgumentException();
      }
      return token(value);
    }

    @Override
    public String format(Token token) {
      return token.isMinimum() ? "-1" : new BigInteger(1, token.ordered().toArray()).toString();
    }

    private Token token(BigInteger value) {
      long high = value.shiftRight(Long.SIZE).longValue();
      return new Token(new ByteSink(16).putLong(high).putLong(value.longValue()).view());
    }
  },

  BYTE_ORDERED("ByteOrderedPartitioner") {
    @Override
    public Token tokenOf(Bytes key) {
      return new Token(key);
    }

    @Override
    Token read(String text) {
      return new Token(Bytes.ofHex(text.length() % 2 == 0 ? text : "0" + text));
    }

    @Override
    public String format(Token token) {
      return token.ordered().toHex();
    }
  },

  /** A token is the key as text, and sorts as Java's strings do: by its UTF-16. */
  ORDER_PRESERVING("OrderPreservingPartitioner") {
    @Override
    public Token tokenOf(Bytes key) {
      try {
        return read(StandardCharsets.UTF_8.newDecoder().decode(key.toBuffer()).toString());
      } catch (CharacterCodingException e) {
        return read(key.toHex());
      }
    }

    @Override
    Token read(String text) {
      return new Token(Bytes.wrap(text.getBytes(StandardCharsets.UTF_16BE)));
    }

    @Override
    public String format(Token token) {
      return new String(token.ordered().toArray(), StandardCharsets.UTF_16BE);
    }
  };

  /** The ring of texts is cut by two of these, which are in order and safe in any client. */
  private static final String BORDER_CHARACTERS =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

  private final String simpleName;

  Partitioner(String simpleName) {
    this.simpleName = simpleName;
  }

  /** Finds a partitioner by the full name of its Cassandra class. */
  public static Optional<Partitioner> withClassName(String name) {
    return Arrays.stream(values()).filter(each -> each.className().equals(name)).findAny();
  }

  /**
   * Finds a partitioner by the name that someone who starts a server gives, such as {@code
   * murmur3}.
   */
  public static Partitioner named(String name) {
    for (Partitioner partitioner : values()) {
      if (partitioner.simpleName.equalsIgnoreCase(name + "Partitioner")) {
        return partitioner;
      }
    }
    throw new IllegalArgumentException(
        "the partitioner is murmur3, random or byteordered, or for keys of text orderpreserving, not "
            + name);
  }

  public String className() {
    return "org.apache.cassandra.dht." + simpleName;
  }

  /** The token of a row's key. The empty key has the minimum token. */
  public abstract Token tokenOf(Bytes key);

  /** A token as clients write it: a decimal number, or an ordered key in hex or as text. */
  public abstract String format(Token token);

  /** The reverse of {@link #format}, or a {@link RequestException}. */
  public Token parse(String text) {
    try {
      return read(text);
    } catch (IllegalArgumentException e) {
      throw RequestException.invalid("'" + text + "' is not a token of " + simpleName);
    }
  }

  abstract Token read(String text);

  /** The type that CQL gives to tokens. */
  public DataType tokenType() {
    return switch (this) {
      case MURMUR3 -> ScalarType.LONG;
      case RANDOM -> ScalarType.INTEGER;
      case BYTE_ORDERED -> ScalarType.BYTES;
      case ORDER_PRESERVING -> ScalarType.UTF8;
    };
  }

  /** A token as a value of {@link #tokenType}. */
  public Bytes toValue(Token token) {
    return switch (this) {
      case MURMUR3 -> Bytes.ofLong(number(token).longValue());
      case RANDOM -> Bytes.wrap(number(token).toByteArray());
      case BYTE_ORDERED -> token.ordered();
      case ORDER_PRESERVING -> Bytes.ofUtf8(format(token));
    };
  }

  /** The reverse of {@link #toValue}, or a {@link RequestException}. */
  public Token fromValue(Bytes value) {
    return this == BYTE_ORDERED ? new Token(value) : parse(tokenType().format(value));
  }

  /** Whether rows lie in the order of their keys, and so are not spread evenly. */
  public boolean isOrdered() {
    return this == BYTE_ORDERED || this == ORDER_PRESERVING;
  }

  /** The token at which one of several equal shares of the ring starts. */
  public Token border(int share, int shares) {
    BigInteger distance =
        circumference().multiply(BigInteger.valueOf(share)).divide(BigInteger.valueOf(shares));
    return switch (this) {
      case MURMUR3 -> advance(Token.MINIMUM, distance);
      case RANDOM -> parse(distance.toString());
      case BYTE_ORDERED -> new Token(new ByteSink().putShort(distance.intValue()).view());
      case ORDER_PRESERVING -> {
        int base = BORDER_CHARACTERS.length();
        yield read(
            ""
                + BORDER_CHARACTERS.charAt(distance.intValue() / base % base)
                + BORDER_CHARACTERS.charAt(distance.intValue() % base));
      }
    };
  }

  /** The distance between two hashed tokens. From a token to itself is once round the ring. */
  public BigInteger width(Token start, Token end) {
    return number(end)
        .subtract(number(start))
        .subtract(BigInteger.ONE)
        .mod(circumference())
        .add(BigInteger.ONE);
  }

  /** The hashed token that lies {@code distance} further round the ring. */
  public Token advance(Token token, BigInteger distance) {
    BigInteger lowest = number(Token.MINIMUM);
    BigInteger moved = number(token).add(distance).subtract(lowest).mod(circumference());
    return parse(moved.add(lowest).toString());
  }

  /**
   * Ordered keys have no greatest token, so their ring is cut by their first two bytes or
   * characters.
   */
  private BigInteger circumference() {
    return switch (this) {
      case MURMUR3 -> BigInteger.TWO.pow(Long.SIZE);
      case RANDOM -> BigInteger.TWO.pow(127);
      case BYTE_ORDERED -> BigInteger.TWO.pow(Short.SIZE);
      case ORDER_PRESERVING -> BigInteger.valueOf(BORDER_CHARACTERS.length()).pow(2);
    };
  }

  private BigInteger number(Token token) {
    return new BigInteger(format(token));
  }
}
