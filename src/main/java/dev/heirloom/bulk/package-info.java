/**
 * Reads and writes whole tables through the Thrift API, for the tools that move many cells. A
 * column family and a CQL table both appear as a run of {@link dev.heirloom.bulk.LiveCell}s.
 */
@NullMarked
package dev.heirloom.bulk;

import org.jspecify.annotations.NullMarked;
