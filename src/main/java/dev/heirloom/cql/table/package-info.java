/** How a table's cells look in CQL: as rows of named columns. */
@NullMarked
package dev.heirloom.cql.table;

import org.jspecify.annotations.NullMarked;
