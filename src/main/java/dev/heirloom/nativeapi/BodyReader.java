package dev.heirloom.nativeapi;

import static dev.heirloom.nativeapi.NativeError.protocol;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.model.Consistency;
import dev.heirloom.type.Bytes;
import java.nio.charset.CharacterCodingException;
import org.jspecify.annotations.Nullable;

/**
 * Reads the protocol's notations from a frame's body, without copying. A length that the body does
 * not bear out is a {@link NativeError}.
 */
final class BodyReader {
  private final Bytes body;
  private int position;

  BodyReader(Bytes body) {
    this.body = body;
  }

  int unsignedByte() {
    return body.get(advance(1)) & 0xff;
  }

  int unsignedShort() {
    return body.getUnsignedShort(advance(Short.BYTES));
  }

  int signedInt() {
    return body.getInt(advance(Integer.BYTES));
  }

  long signedLong() {
    return body.getLong(advance(Long.BYTES));
  }

  Bytes take(int length) {
    int start = advance(length);
    return body.slice(start, position);
  }

  Bytes shortBytes() {
    return take(unsignedShort());
  }

  @Nullable Bytes bytes() {
    int length = signedInt();
    return length < 0 ? null : take(length);
  }

  String string() {
    return text(shortBytes());
  }

  String longString() {
    return text(take(signedInt()));
  }

  Consistency consistency() {
    int code = unsignedShort();
    if (code >= Response.LEVELS.size()) {
      throw protocol("Unknown code " + code + " for a consistency level");
    }
    return Response.LEVELS.get(code);
  }

  private int advance(int count) {
    if (count < 0 || count > body.length() - position) {
      throw protocol("The frame's body ends in the middle of a field");
    }
    position += count;
    return position - count;
  }

  private static String text(Bytes bytes) {
    try {
      return UTF_8.newDecoder().decode(bytes.toBuffer()).toString();
    } catch (CharacterCodingException e) {
      throw protocol("A string of the request is not valid UTF-8");
    }
  }
}
