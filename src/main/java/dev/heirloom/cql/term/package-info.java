/** Gives terms their types, and computes their values. */
@NullMarked
package dev.heirloom.cql.term;

import org.jspecify.annotations.NullMarked;
