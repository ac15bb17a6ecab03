/** CQL3's statements, and the grammar that reads them. It knows nothing of the schema. */
@NullMarked
package dev.heirloom.cql.parse;

import org.jspecify.annotations.NullMarked;
