// What will expire when.

import { get } from "./api.js";
import { Chart, TONES } from "./chart.js";
import { card, code, fill, h, pill, table } from "./dom.js";
import { brief, count, duration, pattern } from "./format.js";

const STEPS = 60;
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export function expiry() {
  const soon = forecast("soon", 0.25, "min", [1, 3, 5]);
  const today = forecast("today", 0.4, "h", [2, 4, 6, 12]);
  const byPrefix = h("div");
  return {
    cards: [
      card("half", "The next 15 minutes", "Keys due in each 15 seconds.", soon.chart.element),
      card("half", "The next 24 hours", "Keys due in each 24 minutes.", today.chart.element),
      card("whole", "Expiry by prefix", "From a sample of the keys, if none is written meanwhile.", byPrefix),
    ],
    charts: [soon.chart, today.chart],
    async load() {
      const report = await get("expiry");
      [soon, today].forEach((each) => each.show(report.prefixes));
      fill(byPrefix, prefixTable(report));
    },
  };
}

function forecast(field, step, unit, incrs) {
  const chart = new Chart({
    height: 240,
    resting: () => null,
    x: {
      format: (time) => (time === 0 ? "now" : `${Number(time.toFixed(2))} ${unit}`),
      scale: { range: [0, STEPS * step] },
      axis: { incrs, space: 60 },
    },
    y: { format: brief, exact: count },
  });
  const times = Array.from({ length: STEPS }, (_, i) => i * step);
  const total = (families) => times.map((_, i) => sum(families.map((family) => family[field][i])));

  // Each layer is drawn as high as itself and all later ones, which then cover its foot.
  const show = (families) => {
    const layers = TONES.slice(0, families.length).map((tone, i) => {
      const own = families.slice(i, i === TONES.length - 1 ? undefined : i + 1);
      const label = own.length > 1 ? "Others" : pattern(own[0].prefix);
      return { label, tone, style: "bars", values: total(own), drawn: total(families.slice(i)) };
    });
    chart.show(times, layers.length > 0 ? layers : [{ label: "None", tone: "grey", values: total([]) }]);
  };
  return { chart, show };
}

function prefixTable({ prefixes, waves }) {
  const within = (title, field, steps, ...classes) =>
    [title, (row) => count(sum(row[field].slice(0, steps))), "number", ...classes];
  const wave = ({ prefix }) =>
    waves
      .filter((each) => each.prefix === prefix)
      .map((each) => pill("red", `Wave of ${brief(each.keys)} in ${duration(each.inMillis / 1000)}`));
  return table(prefixes, "No key has a lifetime.", [
    ["Prefix", (row) => [code(pattern(row.prefix)), " ", wave(row)]],
    within("In 1 min", "soon", 4),
    within("In 15 min", "soon", STEPS),
    within("In 2 h", "today", 5, "optional"),
    within("In 24 h", "today", STEPS, "optional"),
    ["Ever", (row) => count(row.keys), "number", "optional"],
  ]);
}
