// Numbers as people read them.

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

const inUnits = (units) => (value) => {
  const [size, name] = units.findLast(([size]) => value >= size) ?? units[0];
  return `${Number((value / size).toPrecision(3))} ${name}`;
};

export const count = (value) => whole.format(value);
export const brief = (value) => short.format(value);
export const percent = (ratio) => `${(100 * ratio).toFixed(1)}%`;
export const wholePercent = (ratio) => `${Math.round(100 * ratio)}%`;
export const bytes = inUnits(["B", "KB", "MB", "GB", "TB"].map((name, i) => [1024 ** i, name]));
export const micros = inUnits([[1, "µs"], [1e3, "ms"], [1e6, "s"]]);
export const pattern = (prefix) => `${prefix}*`;

export const clock = (seconds) =>
  new Date(1000 * seconds).toLocaleTimeString("en", { hourCycle: "h23" });

export function duration(seconds) {
  const units = [[1, "s"], [60, "min"], [3600, "h"], [86400, "days"]];
  const [size, name] = units.findLast(([size]) => seconds >= 2 * size) ?? units[0];
  return `${count(seconds / size)} ${name}`;
}

// Takes what PTTL gives.
export const lifetime = (millis) => (millis >= 0 ? duration(millis / 1000) : millis === -1 ? "never" : "–");
