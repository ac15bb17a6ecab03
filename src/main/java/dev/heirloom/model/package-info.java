/** What every layer speaks of: the schema, cells, selections, mutations, tokens and errors. */
@NullMarked
package dev.heirloom.model;

import org.jspecify.annotations.NullMarked;
