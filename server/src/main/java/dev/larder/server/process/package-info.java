/// What a server shows to the system around it: its log, its pid file, and a way to stop it.
@NullMarked
package dev.larder.server.process;

import org.jspecify.annotations.NullMarked;
