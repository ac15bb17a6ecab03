/** What the Thrift and CQL layers ask of storage, without knowing which kind they have. */
@NullMarked
package dev.heirloom.store;

import org.jspecify.annotations.NullMarked;
