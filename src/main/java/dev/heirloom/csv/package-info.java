/** Loads CSV files into a column family, and exports one as CSV. */
@NullMarked
package dev.heirloom.csv;

import org.jspecify.annotations.NullMarked;
