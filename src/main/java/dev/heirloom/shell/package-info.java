/** The two shells, and the way to run their scripts from Java. */
@NullMarked
package dev.heirloom.shell;

import org.jspecify.annotations.NullMarked;
