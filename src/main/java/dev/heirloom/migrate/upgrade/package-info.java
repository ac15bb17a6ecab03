/** Checks a cluster before its upgrade. */
@NullMarked
package dev.heirloom.migrate.upgrade;

import org.jspecify.annotations.NullMarked;
