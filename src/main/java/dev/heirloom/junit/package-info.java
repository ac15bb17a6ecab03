/** A JUnit Jupiter extension that gives tests a server. */
@NullMarked
package dev.heirloom.junit;

import org.jspecify.annotations.NullMarked;
