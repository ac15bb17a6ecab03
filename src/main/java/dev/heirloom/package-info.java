/** A server to run inside your own JVM: start with {@link dev.heirloom.Heirloom#builder()}. */
@NullMarked
package dev.heirloom;

import org.jspecify.annotations.NullMarked;
