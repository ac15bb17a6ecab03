/** Reads the data files of Cassandra 1.0 to 3.11. No length that a file claims is trusted. */
@NullMarked
package dev.heirloom.migrate.sstable;

import org.jspecify.annotations.NullMarked;
