package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import java.util.List;

/** Validated changes to one row, which readers see all together or not at all. */
public record RowMutation(Table table, Bytes key, List<Change> changes) {}
