package dev.heirloom.bulk;

import dev.heirloom.type.Bytes;
import org.jspecify.annotations.Nullable;

/** Where a cell is in its family or table. */
public record Address(Bytes key, @Nullable Bytes superColumn, Bytes name) {
  public int length() {
    return key.length() + (superColumn == null ? 0 : superColumn.length()) + name.length();
  }
}
