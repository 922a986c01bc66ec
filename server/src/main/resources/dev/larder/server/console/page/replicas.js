// This server's primary and replicas, as INFO gives them.

import { card, code, fill, h, pill, table } from "./dom.js";
import { bytes, count, duration } from "./format.js";

const parts = (value) => Object.fromEntries(value.split(",").map((part) => part.split("=")));

export function replicas() {
  const [above, below] = [h("div"), h("div")];
  return {
    cards: [
      card("whole", "Primary", "The server that this one follows.", above),
      card("whole", "Replicas", "The servers that follow this one.", below),
    ],
    tick({ info }) {
      fill(above, primaryTable(info));
      fill(below, replicaTable(info));
    },
  };
}

function primaryTable(info) {
  const isUp = info.master_link_status === "up";
  const link = isUp ? pill("teal", "up") : info.master_sync_in_progress === "1" ? pill("amber", "syncing") : pill("red", "down");
  return table(info.role === "master" ? [] : [info], "This server is a primary.", [
    ["Address", () => code(`${info.master_host}:${info.master_port}`)],
    ["Link", () => link],
    ["Last heard", () => (isUp ? `${duration(info.master_last_io_seconds_ago)} ago` : "–"), "number"],
    ["Offset", () => count(info.master_repl_offset), "number", "optional"],
  ]);
}

function replicaTable(info) {
  const rows = Object.keys(info).filter((field) => /^slave\d+$/.test(field)).map((field) => parts(info[field]));
  return table(rows, "No replica is connected.", [
    ["Address", (row) => code(`${row.ip}:${row.port}`)],
    ["State", (row) => pill(row.state === "online" ? "teal" : "amber", row.state)],
    ["Behind by", (row) => bytes(Math.max(0, info.master_repl_offset - row.offset)), "number"],
    ["Last heard", (row) => `${duration(row.lag)} ago`, "number", "optional"],
  ]);
}
