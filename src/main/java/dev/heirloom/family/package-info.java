/**
 * Checks what a request names in a column family, and turns it into selections and changes. It
 * knows no wire format.
 */
@NullMarked
package dev.heirloom.family;

import org.jspecify.annotations.NullMarked;
