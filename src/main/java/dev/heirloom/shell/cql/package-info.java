/** A shell that sends CQL3 over Thrift and prints rows as tables. */
@NullMarked
package dev.heirloom.shell.cql;

import org.jspecify.annotations.NullMarked;
