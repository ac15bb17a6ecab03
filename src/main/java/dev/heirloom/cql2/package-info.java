/**
 * CQL 2, the language of Cassandra 0.8 to 2.1. Its statements are slices and mutations of column
 * families, so they run on any store.
 */
@NullMarked
package dev.heirloom.cql2;

import org.jspecify.annotations.NullMarked;
