/// What a sentinel shows its clients: Redis Sentinel's commands, fields and events. Handlers run
/// under the engine lock of the server whose sockets the sentinel borrows.
@NullMarked
package dev.larder.sentinel.front;

import org.jspecify.annotations.NullMarked;
