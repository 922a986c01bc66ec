// The cluster's shards, as this node's slot map has them.

import { get } from "./api.js";
import { TONES } from "./chart.js";
import { card, code, empty, fill, h, pill, table } from "./dom.js";
import { count, percent } from "./format.js";

const SLOTS = 16384;
const RANGES_SHOWN = 4;

export function shards() {
  const list = h("div");
  return {
    cards: [card("whole", "Shards", "The other views, and the findings, are of this server alone.", list)],
    async load({ info }) {
      if (info.cluster_enabled !== "1") {
        fill(list, empty("This server is not in a cluster."));
        return;
      }
      const report = await get("shards");
      const rows = report.shards.map(({ slots, nodes }, i) => ({ tone: TONES[i % TONES.length], ranges: ranges(slots), nodes }));
      fill(list, slotMap(rows), shardTable(rows, report.self));
    },
  };
}

const ranges = (ends) => ends.flatMap((first, i) => (i % 2 === 0 ? [{ first, last: ends[i + 1] }] : []));
const size = ({ first, last }) => last - first + 1;
const span = ({ first, last }) => (first === last ? `${first}` : `${first}–${last}`);
const slotsOf = (row) => row.ranges.reduce((total, range) => total + size(range), 0);

function slotMap(rows) {
  const piece = (tone) => (range) => {
    const element = h(`span.${tone}`, { title: `Slots ${span(range)}` });
    Object.assign(element.style, { left: `${(100 * range.first) / SLOTS}%`, width: `${(100 * size(range)) / SLOTS}%` });
    return element;
  };
  return h("div.slots", { role: "img", ariaLabel: "Slots by shard" }, rows.map((row) => row.ranges.map(piece(row.tone))));
}

function shardTable(rows, self) {
  const node = ({ id, hostname, ip, port, health }) =>
    h(
      "div.node",
      code([hostname ?? ip, h("wbr"), `:${port}`]),
      health === "online" ? pill("teal", "up") : pill("red", "down"),
      id === self && pill("grey", "this server"),
    );
  const withRole = (role) => (row) => {
    const nodes = row.nodes.filter((each) => each.role === role);
    return nodes.length > 0 ? nodes.map(node) : h("span.note", "None");
  };
  const spans = ({ ranges }) =>
    ranges.slice(0, RANGES_SHOWN).map(span).join(", ") + (ranges.length > RANGES_SHOWN ? ", …" : "");
  return table(rows, "", [
    ["Slots", (row) => h(`span.swatch.${row.tone}`, count(slotsOf(row)))],
    ["Share", (row) => percent(slotsOf(row) / SLOTS), "optional"],
    ["Ranges", spans, "optional"],
    ["Primary", withRole("master")],
    ["Replicas", withRole("replica")],
  ]);
}
