// Builds elements. A string only ever becomes a text node.

// `spec` is a tag and its classes, such as "p.note". A plain object among the parts sets properties.
export function h(spec, ...parts) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length > 0) {
    element.className = classes.join(" ");
  }
  for (const part of parts.flat(Infinity)) {
    if (part?.constructor === Object) {
      Object.assign(element, part);
    } else if (part != null && part !== false) {
      element.append(part);
    }
  }
  return element;
}

// Live content holds still while the user presses, selects or tabs through it.
export function fill(element, ...content) {
  const selection = getSelection();
  const isInUse =
    element.querySelector("button:active, :focus-visible") ||
    (!selection.isCollapsed && element.contains(selection.anchorNode));
  if (!isInUse) {
    element.replaceChildren(...content);
  }
}

export const code = (text) => h("code", text);
export const button = (label, onclick) => h("button", { type: "button", onclick }, label);
export const pill = (tone, text) => h(`span.pill.${tone}`, text);
export const empty = (text) => h("p.empty", text);

export const card = (width, title, note, ...content) =>
  h(`section.card.${width}`, h("h2", title), note && h("p.note", note), content);

export const keyName = ({ database, key }) => [code(key), database > 0 && [" ", pill("grey", `db ${database}`)]];

export function shaded(spec, share, ...content) {
  const element = h(spec, content);
  element.style.setProperty("--share", `${100 * share}%`);
  return element;
}

// A column is a title, what a row shows there, and any classes.
export function table(rows, whenEmpty, columns) {
  if (rows.length === 0) {
    return empty(whenEmpty);
  }
  const line = (tag, content) =>
    h("tr", columns.map(([title, show, ...classes]) => h([tag, ...classes].join("."), content(title, show))));
  return h(
    "div.scroll",
    h(
      "table",
      h("thead", line("th", (title) => title)),
      h("tbody", rows.map((row) => line("td", (_, show) => show(row)))),
    ),
  );
}

// A column of bars, against the largest.
export function meters(rows, tone, measure) {
  const most = Math.max(1, ...rows.map(measure));
  return ["", (row) => shaded(`span.meter.${tone}`, measure(row) / most), "optional"];
}
