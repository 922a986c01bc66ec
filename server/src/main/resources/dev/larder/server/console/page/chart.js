// A uPlot chart that follows its box and the colour scheme, with a legend that reads out the cursor.

import { h } from "./dom.js";

export const TONES = ["teal", "blue", "amber", "violet", "red", "grey"];

const FONT = "11px Inter, system-ui, sans-serif";
const darkness = matchMedia("(prefers-color-scheme: dark)");
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export class Chart {
  #options;
  #box = h("div.plot");
  #legend = h("ul.legend");
  #observer = new ResizeObserver(() => this.#plot?.setSize(this.#size()));
  #repaint = () => this.#plot?.redraw();
  #plot = null;
  #series = [];
  #shape = "";

  // `x` and `y` each have a `format`, and may have a uPlot `scale` and `axis`. `resting` gives the
  // point that the legend shows while there is no cursor.
  constructor(options) {
    this.#options = { height: 150, resting: (xs) => xs.length - 1, ...options };
    this.element = h("div", this.#box, this.#legend);
    this.#observer.observe(this.#box);
    darkness.addEventListener("change", this.#repaint);
  }

  // A series has a `label`, a `tone` and `values`. It may have other values to be `drawn` at, and a
  // `style` of "area", "dashed", "dotted" or "bars".
  show(xs, series) {
    const shape = JSON.stringify(series.map(({ tone, style }) => [tone, style]));
    const data = [xs, ...series.map((each) => each.drawn ?? each.values)];
    this.#series = series;
    if (shape === this.#shape) {
      this.#plot.setData(data);
    } else {
      this.#shape = shape;
      this.#plot?.destroy();
      this.#plot = new uPlot(this.#configure(), data, this.#box);
    }
    this.#readOut(this.#plot);
  }

  destroy() {
    darkness.removeEventListener("change", this.#repaint);
    this.#observer.disconnect();
    this.#plot?.destroy();
  }

  #size() {
    return { width: this.#box.clientWidth, height: this.#options.height };
  }

  #configure() {
    const { x, y, sync } = this.#options;
    return {
      ...this.#size(),
      padding: [12, 20, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, sync: sync && { key: sync } },
      scales: {
        x: { time: false, ...x.scale },
        y: { range: (_plot, _least, most) => [0, 1.15 * most || 1], ...y.scale },
      },
      axes: [axis(x, { size: 26, space: 66, grid: { show: false } }), axis(y, { size: 52, space: 28 })],
      series: [{}, ...this.#series.map(drawing)],
      hooks: { setCursor: [(plot) => this.#readOut(plot)] },
    };
  }

  #readOut(plot) {
    const { x, y, resting } = this.#options;
    const pointed = plot.cursor.idx;
    const at = pointed ?? resting(plot.data[0]);
    const entry = ({ label, tone, values }) =>
      h(`li.swatch.${tone}`, `${label} `, values[at] != null && h("b", (y.exact ?? y.format)(values[at])));
    this.#legend.replaceChildren(
      ...this.#series.map(entry),
      h("li", plot.data[0][pointed] != null && x.format(plot.data[0][pointed])),
    );
  }
}

function axis({ format, axis }, defaults) {
  return {
    font: FONT,
    stroke: () => colour("soft"),
    ticks: { show: false },
    grid: { stroke: () => colour("line"), width: 1 },
    values: (_, splits) => splits.map((split) => (split == null ? "" : format(split))),
    ...defaults,
    ...axis,
  };
}

function drawing({ tone, style }) {
  const line = { stroke: () => colour(tone), width: 1.75, points: { show: false } };
  const styles = {
    area: { fill: () => `${colour(tone)}1f` },
    dashed: { dash: [6, 6], width: 1 },
    dotted: { width: 2.25, points: { show: true, size: 6, fill: line.stroke } },
    bars: { width: 0, fill: line.stroke, paths: uPlot.paths.bars({ size: [0.8], align: 1 }) },
  };
  return { ...line, ...styles[style] };
}
