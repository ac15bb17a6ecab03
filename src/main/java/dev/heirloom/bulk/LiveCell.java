package dev.heirloom.bulk;

import dev.heirloom.type.Bytes;

/**
 * A cell on its way from one place to another. A counter's timestamp is 0.
 *
 * @param hasOwnTimes false if the source does not show this cell's timestamp and expiry, and they
 *     were taken from the rest of its row
 */
public record LiveCell(
    Address address, Bytes value, long timestamp, Expiry expiry, boolean hasOwnTimes) {

  public LiveCell(Address address, Bytes value, long timestamp, Expiry expiry) {
    this(address, value, timestamp, expiry, true);
  }

  public Bytes key() {
    return address.key();
  }

  public LiveCell with(Expiry newExpiry) {
    return new LiveCell(address, value, timestamp, newExpiry, hasOwnTimes);
  }

  LiveCell at(Address newAddress) {
    return new LiveCell(newAddress, value, timestamp, expiry, hasOwnTimes);
  }
}
