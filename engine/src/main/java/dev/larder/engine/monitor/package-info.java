/// `MONITOR`, which shows a client the commands of all.
@NullMarked
package dev.larder.engine.monitor;

import org.jspecify.annotations.NullMarked;
