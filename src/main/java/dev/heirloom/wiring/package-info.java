/** Puts a back end, the protocols and the ports together. */
@NullMarked
package dev.heirloom.wiring;

import org.jspecify.annotations.NullMarked;
