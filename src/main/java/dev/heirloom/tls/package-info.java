/** TLS from files, for the server, the client and the gateway alike. */
@NullMarked
package dev.heirloom.tls;

import org.jspecify.annotations.NullMarked;
