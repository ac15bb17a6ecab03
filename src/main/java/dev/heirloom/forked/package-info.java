/**
 * Heirloom for tests on Java 8, in a child JVM. This package is compiled for Java 8, and uses no
 * other of Heirloom.
 */
@NullMarked
package dev.heirloom.forked;

import org.jspecify.annotations.NullMarked;
