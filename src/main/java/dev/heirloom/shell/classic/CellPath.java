package dev.heirloom.shell.classic;

import java.util.List;

/**
 * What {@code Family[key][name][name]} points at.
 *
 * @param names none for a row, and two for a cell inside a super column
 */
record CellPath(String family, Operand key, List<Operand> names) {}
