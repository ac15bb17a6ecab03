/** Turns CQL3 text into statements, knowing nothing of the schema. */
@NullMarked
package dev.heirloom.cql.parse;

import org.jspecify.annotations.NullMarked;
