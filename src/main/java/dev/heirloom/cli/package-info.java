/** The command line: one class for each command, which only reads options and reports. */
@NullMarked
package dev.heirloom.cli;

import org.jspecify.annotations.NullMarked;
