/// The console's HTTP server: its page, the page's API, `/metrics` and `/health`.
///
/// - It has no rights of its own. Each request logs in, and runs commands as that user.
/// - A browser sends nothing for the user by itself: there are no cookies.
/// - Users' bytes leave only as [dev.larder.resp.Legible] text, and the page never parses text as
///   markup.
/// - None of it is loaded unless `console-port` is set.
@NullMarked
package dev.larder.server.console;

import org.jspecify.annotations.NullMarked;
