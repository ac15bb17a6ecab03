/** Carries out CREATE, ALTER and DROP. */
@NullMarked
package dev.heirloom.cql.define;

import org.jspecify.annotations.NullMarked;
