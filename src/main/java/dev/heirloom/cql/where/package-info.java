/** What a WHERE clause selects: keys, tokens, slices of cells, and filters for the rest. */
@NullMarked
package dev.heirloom.cql.where;

import org.jspecify.annotations.NullMarked;
