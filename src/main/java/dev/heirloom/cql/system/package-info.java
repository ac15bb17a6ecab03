/** The system tables, as read-only views of the schema in Cassandra 2.2's shape. */
@NullMarked
package dev.heirloom.cql.system;

import org.jspecify.annotations.NullMarked;
