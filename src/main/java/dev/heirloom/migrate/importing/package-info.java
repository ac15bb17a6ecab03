/** Writes what a cluster's data files hold into an embedded store. */
@NullMarked
package dev.heirloom.migrate.importing;

import org.jspecify.annotations.NullMarked;
