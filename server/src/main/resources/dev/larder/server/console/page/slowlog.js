// The commands that took long.

import { get } from "./api.js";
import { card, code, fill, h, meters, table } from "./dom.js";
import { clock, micros } from "./format.js";

export function slowLog() {
  const log = h("div");
  return {
    cards: [card("whole", "Slow commands", "Those that took slowlog-log-slower-than or longer, newest first.", log)],
    async load() {
      const rows = (await get("slowlog")).map(([, at, took, words, address, name]) => ({ at, took, words, address, name }));
      fill(
        log,
        table(rows, "No command has been slow.", [
          ["When", (row) => clock(row.at)],
          ["Took", (row) => micros(row.took), "number"],
          meters(rows, "violet", (row) => row.took),
          ["Command", (row) => code(row.words.join(" "))],
          ["Client", (row) => [row.address, h("span.note", ` ${row.name}`)], "optional"],
        ]),
      );
    },
  };
}
