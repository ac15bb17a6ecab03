/** Copies data between Thrift servers, and checks a cluster before its upgrade. */
@NullMarked
package dev.heirloom.move;

import org.jspecify.annotations.NullMarked;
