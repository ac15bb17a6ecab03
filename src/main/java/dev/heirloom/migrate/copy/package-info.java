/** Copies data between Thrift servers. */
@NullMarked
package dev.heirloom.migrate.copy;

import org.jspecify.annotations.NullMarked;
