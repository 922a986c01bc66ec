/// Redis's wire protocol, RESP2 and RESP3.
///
/// - Parsing copies nothing and allocates nothing for a declared length: arguments are addresses in
///   the caller's buffer.
/// - Every length is checked against the bytes that have arrived before anything reads by it.
/// - Strings hold one character for each byte, so a client's bytes survive a trip through them.
@NullMarked
package dev.larder.resp;

import org.jspecify.annotations.NullMarked;
