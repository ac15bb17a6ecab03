/** Who may connect, and what they may do. */
@NullMarked
package dev.heirloom.access;

import org.jspecify.annotations.NullMarked;
