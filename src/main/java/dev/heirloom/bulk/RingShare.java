package dev.heirloom.bulk;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Token;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows after one token and up to another. The minimum token leaves an end open.
 *
 * @param ring null for a partitioner that Heirloom lacks, whose ring cannot be cut
 */
public record RingShare(@Nullable Partitioner ring, Token after, Token last) {
  public static final RingShare WHOLE = new RingShare(null, Token.MINIMUM, Token.MINIMUM);

  private static final int SHARES = 64;

  /** Shares that cover a ring once, for threads to scan. */
  public static List<RingShare> all(@Nullable Partitioner ring) {
    return ring == null
        ? List.of(WHOLE)
        : IntStream.range(0, SHARES)
            .mapToObj(i -> new RingShare(ring, border(ring, i), border(ring, i + 1)))
            .toList();
  }

  /** What is left after the row with this key. A ring that cannot be cut is left whole. */
  public Optional<RingShare> restAfter(Bytes key) {
    if (ring == null) {
      return Optional.of(this);
    }
    Token token = ring.tokenOf(key);
    return token.equals(last) ? Optional.empty() : Optional.of(new RingShare(ring, token, last));
  }

  /** Thrift's range for the share, or for its rest from a key on. */
  KeyRange keyRange(@Nullable Bytes firstKey) {
    KeyRange range = new KeyRange();
    if (ring == null || firstKey != null) {
      range.setStart_key(requireNonNullElse(firstKey, Bytes.EMPTY).toBuffer());
    } else {
      range.setStart_token(ring.format(after));
    }
    return ring == null ? range.setEnd_key(new byte[0]) : range.setEnd_token(ring.format(last));
  }

  private static Token border(Partitioner ring, int share) {
    return share % SHARES == 0 ? Token.MINIMUM : ring.border(share, SHARES);
  }
}
