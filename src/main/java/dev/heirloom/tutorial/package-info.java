/** Composite columns by example, in short classes that are meant to be copied. */
@NullMarked
package dev.heirloom.tutorial;

import org.jspecify.annotations.NullMarked;
