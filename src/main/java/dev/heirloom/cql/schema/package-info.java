/** How a table's cells look in CQL, and the statements that change the schema. */
@NullMarked
package dev.heirloom.cql.schema;

import org.jspecify.annotations.NullMarked;
