/**
 * The embedded store. A row's live cells are packed into sorted runs of a few kilobytes, one
 * RocksDB value each. A deletion removes its cells at once and is remembered apart, only to judge
 * writes that arrive late, so readers never meet a tombstone. {@link dev.heirloom.rocks.Keys} has
 * the layout.
 */
@NullMarked
package dev.heirloom.rocks;

import org.jspecify.annotations.NullMarked;
