package dev.heirloom.client.bulk;

import dev.heirloom.type.Bytes;
import org.jspecify.annotations.Nullable;

/** Where a cell is in its family. */
public record Address(Bytes key, @Nullable Bytes superColumn, Bytes name) {
  public int length() {
    return key.length() + (superColumn == null ? 0 : superColumn.length()) + name.length();
  }
}
