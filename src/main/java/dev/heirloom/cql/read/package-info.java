/** Plans and runs SELECT: which queries are legal, how rows are found, and what is returned. */
@NullMarked
package dev.heirloom.cql.read;

import org.jspecify.annotations.NullMarked;
