/// Users, their passwords, and what they may do.
///
/// - A [dev.larder.engine.acl.User] never changes once others can see it. Rules make a new one, so
///   a bad rule changes nothing.
/// - A session holds only its user's name, so a change applies to its very next command.
/// - Passwords are kept only as SHA-256 digests.
@NullMarked
package dev.larder.engine.acl;

import org.jspecify.annotations.NullMarked;
