/** What the server asks of CQL3, without knowing whether it is run here or forwarded. */
@NullMarked
package dev.heirloom.cql;

import org.jspecify.annotations.NullMarked;
