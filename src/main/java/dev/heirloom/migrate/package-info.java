/** What the ways of moving an owner's data share. */
@NullMarked
package dev.heirloom.migrate;

import org.jspecify.annotations.NullMarked;
