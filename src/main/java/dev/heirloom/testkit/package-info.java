/** A server for tests, on throw-away data, that can be set up, reset and moved through time. */
@NullMarked
package dev.heirloom.testkit;

import org.jspecify.annotations.NullMarked;
