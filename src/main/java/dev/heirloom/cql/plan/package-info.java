/** Checks statements against the schema, and runs them on a store. */
@NullMarked
package dev.heirloom.cql.plan;

import org.jspecify.annotations.NullMarked;
