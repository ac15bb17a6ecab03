/** The system tables, as read-only views in the shapes of Cassandra 2.2 and 3.11. */
@NullMarked
package dev.heirloom.cql.system;

import org.jspecify.annotations.NullMarked;
