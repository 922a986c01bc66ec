// Where the memory goes.

import { get } from "./api.js";
import { card, code, fill, h, keyName, meters, table } from "./dom.js";
import { bytes, count, lifetime, pattern } from "./format.js";

export function memory() {
  const [byPrefix, byKey] = [h("div"), h("div")];
  return {
    cards: [
      card("half", "Memory by prefix", "From a sample of the keys, without their index.", byPrefix),
      card("half", "Largest keys", "From a walk through all keys, which runs while you watch.", byKey),
    ],
    async load() {
      const { prefixes, largest } = await get("memory");
      fill(
        byPrefix,
        table(prefixes, "There are no keys.", [
          ["Prefix", (row) => code(pattern(row.prefix))],
          ["Keys", (row) => count(row.keys), "number"],
          ["Memory", (row) => bytes(row.bytes), "number"],
          meters(prefixes, "teal", (row) => row.bytes),
        ]),
      );
      fill(
        byKey,
        table(largest, "There are no keys.", [
          ["Key", keyName],
          ["Type", (row) => row.type],
          ["Expires", (row) => lifetime(row.millisLeft), "number", "optional"],
          ["Memory", (row) => bytes(row.bytes), "number"],
          meters(largest, "violet", (row) => row.bytes),
        ]),
      );
    },
  };
}
