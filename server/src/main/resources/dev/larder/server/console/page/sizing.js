// The hit ratio at other sizes, and under other policies.

import { usePolicy } from "./actions.js";
import { get } from "./api.js";
import { Chart, TONES } from "./chart.js";
import { card, code, fill, h, pill, shaded, table } from "./dom.js";
import { bytes, count, percent, wholePercent } from "./format.js";

const ORDERS = ["adaptive", "lru", "lfu", "random", "ttl"];
const POLICIES = [
  ...ORDERS.slice(0, -1).map((order) => `allkeys-${order}`),
  ...ORDERS.map((order) => `volatile-${order}`),
  "noeviction",
];

export function sizing() {
  let present = 0;
  const basis = h("p.note");
  const policies = h("div");
  const chart = new Chart({
    height: 300,
    resting: () => present,
    x: {
      format: bytes,
      scale: { distr: 3, range: (_, least, most) => [least, most] },
      axis: { splits: (plot) => thinned(plot.data[0], plot.width), filter: (_, splits) => splits },
    },
    y: {
      format: wholePercent,
      exact: percent,
      scale: { range: (_, least, most) => [Math.max(0, least - 0.03), Math.min(1, most + 0.03)] },
    },
  });
  return {
    cards: [
      card("whole", "Hit ratio by memory size", null, basis, chart.element),
      card("whole", "Policies", "The best at each size is in bold.", policies),
    ],
    charts: [chart],
    async load({ info }) {
      const { pending, curves } = await get("curves");
      const inUse = info.maxmemory_policy;
      const rows = POLICIES.map((policy) => curves.policies.find((row) => row.policy === policy) ?? { policy });
      present = curves.present;
      basis.textContent = describe(curves, pending);
      chart.element.hidden = curves.reads === 0;
      if (curves.reads > 0) {
        chart.show(curves.sizes, lines(rows, inUse));
      }
      fill(policies, policyTable(rows, curves, inUse));
    },
  };
}

const thinned = (sizes, width) => sizes.filter((_, i) => width > 700 || i % 3 === 0);

function describe({ reads, sampledKeys, observed }, pending) {
  if (reads === 0) {
    return pending ? "Estimating…" : "An estimate needs a thousand reads.";
  }
  return (
    `The last ${count(reads)} reads hit ${percent(observed)}. Those of ${count(sampledKeys)} sampled keys` +
    " were played again through the server's own eviction code."
  );
}

// The policies that spare the same keys as the one in use.
function lines(rows, inUse) {
  const family = inUse.startsWith("volatile") ? "volatile" : "allkeys";
  return rows
    .filter(({ policy }) => policy.startsWith(family) || policy === inUse)
    .map(({ policy, hitRatios }, i) => ({
      label: policy === inUse ? `${policy} (in use)` : policy,
      tone: TONES[i],
      style: policy === inUse ? "dotted" : undefined,
      values: hitRatios,
    }));
}

function policyTable(rows, { sizes, present }, inUse) {
  const all = rows.flatMap((row) => row.hitRatios ?? []);
  const [least, most] = [Math.min(...all), Math.max(...all)];
  const column = (size, i) => {
    const best = percent(Math.max(...rows.map((row) => row.hitRatios[i])));
    const cell = ({ hitRatios: { [i]: ratio } }) =>
      shaded(
        percent(ratio) === best ? "span.heat.best" : "span.heat",
        0.3 * ((ratio - least) / (most - least || 1)) ** 2,
        percent(ratio),
      );
    return i === present ? [`${bytes(size)}, now`, cell, "number"] : [bytes(size), cell, "number", "optional"];
  };
  return table(rows, "", [
    ["Policy", (row) => code(row.policy)],
    ...sizes.map(column),
    ["", ({ policy }) => (policy === inUse ? pill("teal", "In use") : usePolicy(policy)), "number"],
  ]);
}
