package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.KeyRange;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Token;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.List;

/** Reads the ranges of rows that clients ask for. An empty key or token is the ring's edge. */
record KeyRanges(Partitioner partitioner) {
  /** One range, or two if tokens wrap round the ring, or none if no row could lie in it. */
  List<KeyRange> of(dev.heirloom.thrift.KeyRange sent) {
    if (sent.isSetStart_key() == sent.isSetStart_token()
        || sent.isSetEnd_key() == sent.isSetEnd_token()) {
      throw invalid(
          "exactly one each of {start key, start token} and {end key, end token} must be specified");
    }
    if (sent.isSetStart_token() && sent.isSetEnd_key()) {
      throw invalid("start token + end key is not a supported key range");
    }
    if (sent.count <= 0) {
      throw invalid("maxRows must be positive");
    }
    if (sent.isSetStart_token()) {
      return KeyRange.between(token(sent.start_token), token(sent.end_token));
    }
    Position first = startingAt(sent.start_key).first();
    Position last =
        sent.isSetEnd_key() ? position(sent.end_key) : Position.after(token(sent.end_token));
    if (last.token().isMinimum()) {
      return List.of(new KeyRange(first, null));
    }
    if (first.token().compareTo(last.token()) > 0) {
      throw invalid(whyInverted(sent));
    }
    return first.compareTo(last) > 0 ? List.of() : List.of(new KeyRange(first, last));
  }

  KeyRange startingAt(ByteBuffer key) {
    return key.hasRemaining() ? new KeyRange(position(key), null) : KeyRange.ALL;
  }

  Token token(String text) {
    return text.isEmpty() ? Token.MINIMUM : partitioner.parse(text);
  }

  private Position position(ByteBuffer key) {
    return Position.of(Bytes.wrap(key), partitioner);
  }

  private String whyInverted(dev.heirloom.thrift.KeyRange sent) {
    if (sent.isSetEnd_token()) {
      return "Start key's token sorts after end token";
    }
    return partitioner.isOrdered()
        ? "start key must sort before (or equal to) finish key in your partitioner!"
        : "start key's token sorts after end key's token.  this is not allowed; you probably should"
            + " not specify end key at all except with an ordered partitioner";
  }
}
