/** Plans and runs INSERT, UPDATE, DELETE and BATCH, with their conditions. */
@NullMarked
package dev.heirloom.cql.write;

import org.jspecify.annotations.NullMarked;
