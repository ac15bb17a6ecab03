/** Finds a cluster's schema, ring and data files in the folders that its nodes left. */
@NullMarked
package dev.heirloom.migrate.nodes;

import org.jspecify.annotations.NullMarked;
