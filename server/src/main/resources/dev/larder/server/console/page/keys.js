// Finds keys by pattern, and shows the start of a value.

import { extend } from "./actions.js";
import { get } from "./api.js";
import { button, card, code, empty, h, table } from "./dom.js";
import { bytes, lifetime } from "./format.js";

// A request looks at up to 10,000 keys.
const MOST_REQUESTS_PER_PAGE = 100;

const pairs = (flat) => flat.flatMap((name, i) => (i % 2 === 0 ? [[name, flat[i + 1]]] : []));
const listing = (rows, ...titles) =>
  table(rows, "It is empty, or has gone.", titles.map((title, i) => [title, (row) => code(row[i])]));
const members = (list) => listing(list.map((member) => [member]), "Member");
const properties = (map) => listing(Object.entries(map), "Property", "Value");

const VALUES = {
  string: (text) => h("pre", text),
  list: members,
  set: members,
  hash: (flat) => listing(pairs(flat), "Field", "Value"),
  zset: (rows) => listing(rows, "Member", "Score"),
  stream: (entries) =>
    listing(entries.map(([id, flat]) => [id, pairs(flat).map((pair) => pair.join(": ")).join("\n")]), "Id", "Fields"),
};

export function keys({ info }) {
  const numbers = Object.keys(info).flatMap((field) => /^db(\d+)$/.exec(field)?.[1] ?? []);
  const choices = [...new Set([...numbers, "0"])].map((value) => h("option", { value }, `db ${value}`));
  const database = h("select", { ariaLabel: "Database", onchange: () => search() }, choices);
  const match = h("input", { ariaLabel: "Pattern", placeholder: "user:*", spellcheck: false });
  const results = h("div");
  const value = h("section.card.half.value", empty("Choose a key to see its value."));
  let latestSearch = null;
  let latestKey = null;

  async function search(query = { database: database.value, match: match.value || "*", cursor: "0" }, earlier = []) {
    latestSearch = query;
    const content = await scan(query).then(
      ({ cursor, found }) => {
        const rows = [...earlier, ...found];
        const more = cursor !== "0" && button("Find more", () => search({ ...query, cursor }, rows));
        return [keyTable(rows, more ? "No match so far." : "No key matches.", open), h("div.controls", more)];
      },
      (failure) => [h("p.error", failure.message)],
    );
    if (latestSearch === query) {
      results.replaceChildren(...content);
    }
  }

  async function open(row) {
    const { database, key, type } = (latestKey = row);
    const content = await get("value", { database, key, type }).then(
      VALUES[type] ?? properties,
      (failure) => h("p.error", failure.message),
    );
    if (latestKey === row) {
      const about = `A ${type} that takes ${bytes(row.bytes)}. Of a long one, only the start is shown.`;
      const controls = h("div.controls", row.millisLeft >= 0 && extend(database, key, "Extend lifetime"));
      value.replaceChildren(h("h2", code(key)), h("p.note", about), content, controls);
      value.scrollIntoView({ block: "nearest" });
    }
  }

  const onsubmit = (event) => {
    event.preventDefault();
    search();
  };
  const form = h("form.controls", { onsubmit }, database, match, h("button.primary", "Find"));
  search();
  return { cards: [card("half", "Keys", null, form, results), value] };
}

async function scan(query) {
  let page = { cursor: query.cursor };
  let requests = 0;
  do {
    page = await get("keys", { ...query, cursor: page.cursor });
  } while (page.keys.length === 0 && page.cursor !== "0" && ++requests < MOST_REQUESTS_PER_PAGE);
  return { cursor: page.cursor, found: page.keys.sort((a, b) => a.key.localeCompare(b.key, "en", { numeric: true })) };
}

function keyTable(rows, whenEmpty, open) {
  const name = (row) => (row.cut ? code(row.key) : h("button.link", { onclick: () => open(row) }, code(row.key || '""')));
  return table(rows, whenEmpty, [
    ["Key", name],
    ["Type", (row) => row.type],
    ["Memory", (row) => bytes(row.bytes), "number", "optional"],
    ["Expires", (row) => lifetime(row.millisLeft), "number"],
  ]);
}
