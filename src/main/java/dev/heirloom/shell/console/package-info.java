/** What both shells share: cutting text into statements, scripts, line editing and safe output. */
@NullMarked
package dev.heirloom.shell.console;

import org.jspecify.annotations.NullMarked;
