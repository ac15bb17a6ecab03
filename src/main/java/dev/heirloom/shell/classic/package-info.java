/** The language of cassandra-cli, with composite slices added. */
@NullMarked
package dev.heirloom.shell.classic;

import org.jspecify.annotations.NullMarked;
