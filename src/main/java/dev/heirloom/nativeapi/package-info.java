/** CQL's native protocol, versions 2 to 4. */
@NullMarked
package dev.heirloom.nativeapi;

import org.jspecify.annotations.NullMarked;
