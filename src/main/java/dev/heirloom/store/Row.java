package dev.heirloom.store;

import dev.heirloom.model.Cell;
import dev.heirloom.type.Bytes;

/**
 * A row of a scan or a multi-row read.
 *
 * @param cells usable until the cursor of rows moves on or closes; they need no closing themselves
 */
public record Row(Bytes key, Cursor<Cell> cells) {}
