/// The files that say who may connect: users, certificates and keys.
@NullMarked
package dev.larder.server.security;

import org.jspecify.annotations.NullMarked;
