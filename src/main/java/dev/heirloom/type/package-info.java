/** Cassandra's data types: which bytes are valid, how they sort, and how they read as text. */
@NullMarked
package dev.heirloom.type;

import org.jspecify.annotations.NullMarked;
