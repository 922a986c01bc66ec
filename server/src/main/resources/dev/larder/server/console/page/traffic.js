// What misses and for whom, what is hot, and who is blocked.

import { block, extend, unblock } from "./actions.js";
import { get } from "./api.js";
import { card, code, fill, h, keyName, meters, table } from "./dom.js";
import { count, lifetime, pattern, percent, wholePercent } from "./format.js";

export function traffic() {
  const [missed, hot, blocked] = [h("div"), h("div"), h("div")];
  const blockedCard = card("whole", "Blocked clients", "The setting deny-clients.", blocked);
  blockedCard.hidden = true;
  return {
    cards: [
      card("whole", "Most-missed prefixes", "From a sample of the last 8 seconds.", missed),
      blockedCard,
      card("whole", "Hottest keys", "From the same sample.", hot),
    ],
    async load() {
      const report = await get("traffic");
      fill(missed, missedTable(report));
      fill(hot, hotTable(report));
      const list = await get("blocked");
      blockedCard.hidden = list === "";
      fill(blocked, blockedTable(list));
    },
  };
}

function missedTable({ missed, seconds }) {
  return table(missed, "Nothing has missed.", [
    ["Prefix", (row) => code(pattern(row.prefix))],
    ["Misses/s", (row) => count(row.counts.misses / seconds), "number"],
    meters(missed, "red", (row) => row.counts.misses),
    ["Of its reads", (row) => wholePercent(row.counts.misses / row.counts.reads), "number", "optional"],
    ["For example", (row) => code(row.example), "optional"],
    ["Clients", (row) => row.clients.map((each) => client(each, row.counts.misses))],
  ]);
}

// A client on the Unix socket has a path in place of an address.
function client({ host, name, misses }, allMisses) {
  const who = h("span", host, h("span.note", ` ${name} ${wholePercent(misses / allMisses)}`));
  return h("div.client", who, /^[\da-f.:]+$/.test(host) && block(host));
}

function hotTable({ hotKeys, seconds, total }) {
  const uses = ({ reads, writes }) => reads + writes;
  return table(hotKeys, "No key stands out.", [
    ["Key", keyName],
    ["Share", (row) => percent(uses(row.counts) / (uses(total) || 1)), "number", "optional"],
    meters(hotKeys, "amber", (row) => uses(row.counts)),
    ["Reads/s", (row) => count(row.counts.reads / seconds), "number"],
    ["Writes/s", (row) => count(row.counts.writes / seconds), "number", "optional"],
    ["Expires", (row) => lifetime(row.millisLeft), "number"],
    ["", (row) => row.millisLeft >= 0 && extend(row.database, row.key), "number"],
  ]);
}

function blockedTable(list) {
  return table(list.split(" ").filter(Boolean), "No one is blocked.", [
    ["Address", code],
    ["", unblock, "number"],
  ]);
}
