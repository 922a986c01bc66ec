// The findings, and the last quarter of an hour.

import { extend, usePolicy } from "./actions.js";
import { get } from "./api.js";
import { Chart } from "./chart.js";
import { button, card, code, fill, h, pill } from "./dom.js";
import { brief, bytes, clock, count, micros, percent, wholePercent } from "./format.js";

const SHORTEST_SPAN_SECONDS = 60;

const TIME = {
  format: clock,
  scale: { range: (_, first, last) => [Math.min(first, last - SHORTEST_SPAN_SECONDS), last] },
  axis: { incrs: [15, 30, 60, 120, 300, 600] },
};
const COUNTS = {
  format: brief,
  exact: count,
  scale: { range: (_plot, _least, most) => [0, Math.max(4, 1.15 * most)] },
  axis: { incrs: Array.from({ length: 9 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat() },
};
const DECADES = {
  scale: { distr: 3, range: (_plot, _least, most) => [0.1, 10 ** Math.ceil(Math.log10(Math.max(10, most)))] },
  axis: { splits: (_plot, _axis, _least, most) => powersOfTen(most), filter: (_, splits) => splits },
};
const BYTE_STEPS = Array.from({ length: 50 }, (_, power) => 2 ** power);

const powersOfTen = (most) => [0.1, 1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7].filter((power) => power <= most);
const hitRatio = ({ hits, misses }) => (hits + misses > 0 ? hits / (hits + misses) : null);

// The first series of each gives its figure.
const PANELS = [
  {
    title: "Hit ratio",
    unit: () => "of reads",
    y: { format: wholePercent, exact: percent, scale: { range: [0, 1] } },
    series: [["Hit ratio", "teal", hitRatio, "area"]],
  },
  {
    title: "Requests",
    unit: () => "a second",
    y: COUNTS,
    series: [
      ["Requests", "blue", (point) => point.requests, "area"],
      ["Misses", "red", (point) => point.misses],
    ],
  },
  {
    title: "Latency",
    unit: () => "to run a command, p99",
    y: { format: micros, ...DECADES },
    series: [
      ["p99", "violet", (point) => point.p99, "area"],
      ["Median", "grey", (point) => point.p50],
    ],
  },
  {
    title: "Memory",
    unit: (point) => (point.maxBytes > 0 ? `of ${bytes(point.maxBytes)}` : "with no limit"),
    y: { format: bytes, axis: { incrs: BYTE_STEPS } },
    series: [
      ["Used", "teal", (point) => point.usedBytes, "area"],
      ["Limit", "grey", (point) => point.maxBytes || null, "dashed"],
    ],
  },
  {
    title: "Evictions",
    unit: () => "a second",
    y: COUNTS,
    series: [["Evicted", "amber", (point) => point.evicted, "area"]],
  },
  {
    title: "Expiry",
    unit: () => "a second",
    y: COUNTS,
    series: [["Expired", "blue", (point) => point.expired, "area"]],
  },
];

const show = (label, view) => button(label, () => (location.hash = view));

const ACTIONS = {
  "miss-storm": () => show("See clients", "traffic"),
  "hot-key": () => show("See hot keys", "traffic"),
  "hot-key-expiring": ({ database, subject }) => extend(database, subject, "Extend lifetime"),
  "expiry-wave": () => show("See forecast", "expiry"),
  "better-policy": ({ subject }) => usePolicy(subject, "Use this policy"),
};

export function overview() {
  const findings = h("section.card.findings", { ariaLabel: "Findings" }, line("grey", "…", "Examining"));
  const panels = PANELS.map(panel);
  return {
    cards: [findings, ...panels.map((each) => each.card)],
    charts: panels.map((each) => each.chart),
    tick: ({ points }) => points.length > 0 && panels.forEach((each) => each.show(points)),
    async load() {
      const found = (await get("findings")).findings.map((finding) =>
        line(finding.severity, finding.severity, marked(finding), finding.remedy, actionFor(finding)),
      );
      fill(findings, ...(found.length > 0 ? found : [line("teal", "Healthy", "Nothing to report.")]));
    },
  };
}

function marked({ problem, subject }) {
  const at = problem.indexOf(` ${subject}`) + 1;
  return at === 0 ? problem : [problem.slice(0, at), code(subject), problem.slice(at + subject.length)];
}

function actionFor(finding) {
  return ACTIONS[finding.kind]?.(finding) ?? show("Compare", "sizing");
}

function line(tone, label, problem, remedy, action) {
  return h("div.finding", pill(tone, label), h("div", h("strong", problem), h("p.note", remedy)), action);
}

function panel({ title, unit, y, series }) {
  const figure = h("p.figure", "–");
  const chart = new Chart({ x: TIME, y, sync: "overview" });
  const show = (points) => {
    const lines = series.map(([label, tone, read, style]) => ({ label, tone, style, values: points.map(read) }));
    const latest = lines[0].values.at(-1);
    figure.replaceChildren(latest == null ? "–" : (y.exact ?? y.format)(latest), h("small", unit(points.at(-1))));
    chart.show(points.map((point) => point.millis / 1000), lines);
  };
  return { card: card("third", title, null, figure, chart.element), chart, show };
}
