/** Speaks CQL3 over Thrift to any release that has it, and reads that server's schema. */
@NullMarked
package dev.heirloom.bulk.cql;

import org.jspecify.annotations.NullMarked;
