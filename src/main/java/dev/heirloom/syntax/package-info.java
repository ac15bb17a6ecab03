/** What the shell's parser and the CQL parser share: tokens, positions, errors and limits. */
@NullMarked
package dev.heirloom.syntax;

import org.jspecify.annotations.NullMarked;
