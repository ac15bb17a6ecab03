/**
 * The embedded store. A write goes to a log and a buffer without reading anything, and is later
 * folded into RocksDB, where a row's live cells are packed into sorted runs of a few kilobytes.
 * Deletions are remembered apart from the runs, only to judge writes that arrive late. {@link
 * dev.heirloom.rocks.Keys} has the layout, and docs/storage.md explains the terms.
 */
@NullMarked
package dev.heirloom.rocks;

import org.jspecify.annotations.NullMarked;
