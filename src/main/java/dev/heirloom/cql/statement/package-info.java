/** CQL3 statements as they were written, and the rights that each needs. */
@NullMarked
package dev.heirloom.cql.statement;

import org.jspecify.annotations.NullMarked;
