// Shows the view that the address names, and keeps it current.
//
// A view is made when it is opened. It has `cards`, and may have `charts`; `tick(status)`, which is
// called each second; and `load(status)`, which asks the server for more, and so is called less often.

import { get, hasLoggedIn, logIn, Refusal } from "./api.js";
import { h, pill } from "./dom.js";
import { expiry } from "./expiry.js";
import { count, duration } from "./format.js";
import { keys } from "./keys.js";
import { memory } from "./memory.js";
import { overview } from "./overview.js";
import { replicas } from "./replicas.js";
import { shards } from "./shards.js";
import { sizing } from "./sizing.js";
import { slowLog } from "./slowlog.js";
import { traffic } from "./traffic.js";

const VIEWS = {
  overview: ["Overview", overview],
  traffic: ["Traffic", traffic],
  memory: ["Memory", memory],
  expiry: ["Expiry", expiry],
  sizing: ["Size and policy", sizing],
  keys: ["Keys", keys],
  slowlog: ["Slow log", slowLog],
  replicas: ["Replicas", replicas],
  shards: ["Shards", shards],
};
const POINTS_KEPT = 900;
const TICKS_PER_LOAD = 2;

const [main, nav, login, logout] = ["main", "nav", "#login", "#logout"].map((it) => document.querySelector(it));
const problem = h("p.error", { role: "alert" });
let status = null;
let view = null;
let ticks = 0;

function open() {
  const name = Object.hasOwn(VIEWS, location.hash.slice(1)) ? location.hash.slice(1) : "overview";
  nav.replaceChildren(
    ...Object.entries(VIEWS).map(([id, [title]]) =>
      h("a", { href: `#${id}`, ariaCurrent: id === name ? "page" : null }, title),
    ),
  );
  view?.charts?.forEach((chart) => chart.destroy());
  view = VIEWS[name][1](status);
  problem.textContent = "";
  main.replaceChildren(problem, ...view.cards);
  view.tick?.(status);
  return load();
}

async function load() {
  const loading = view;
  const failure = await loading.load?.(status).then(() => "", (error) => error.message);
  if (loading === view) {
    problem.textContent = failure ?? "";
  }
}

async function tick() {
  const latest = await get("status", { after: status?.points.at(-1)?.millis ?? 0 });
  status = { ...latest, points: [...(status?.points ?? []), ...latest.points].slice(-POINTS_KEPT) };
  const { info, user } = status;
  document.querySelector("#server").textContent = [
    `${info.role === "master" ? "Primary" : "Replica"} on port ${info.tcp_port}`,
    info.maxmemory_policy,
    `${count(info.connected_clients)} connected`,
    `up ${duration(info.uptime_in_seconds)}`,
    ...(hasLoggedIn() ? [`as ${user}`] : []),
  ]
    .map((fact) => fact.replaceAll(" ", "\u00a0"))
    .join(" · ");
  showState("teal", "Live");
  logout.hidden = !hasLoggedIn();
  if (view === null) {
    await open();
  } else {
    view.tick?.(status);
    if (++ticks % TICKS_PER_LOAD === 0) {
      await load();
    }
  }
}

async function poll() {
  try {
    if (!document.hidden) {
      await tick();
    }
  } catch (failure) {
    // A user who may not call INFO can see nothing, so another has to log in.
    if (failure.status === 401 || failure.status === 403) {
      askForLogin(failure.status === 403 || hasLoggedIn() ? failure.message : "");
      return;
    }
    showState("red", failure instanceof Refusal ? "Unavailable" : "No connection");
    problem.textContent = failure instanceof Refusal ? failure.message : "";
  }
  setTimeout(poll, 1000);
}

function showState(tone, text) {
  const state = document.querySelector("#state");
  if (state.textContent !== text) {
    state.replaceChildren(pill(tone, text));
  }
  main.classList.toggle("stale", tone === "red");
}

function askForLogin(reason) {
  view?.charts?.forEach((chart) => chart.destroy());
  status = view = null;
  [main, nav, document.querySelector("#server")].forEach((part) => part.replaceChildren());
  showState("grey", "Locked");
  logout.hidden = true;
  login.hidden = false;
  login.querySelector(".error").textContent = reason;
  login.elements.password.focus();
}

login.onsubmit = (event) => {
  event.preventDefault();
  logIn(login.elements.user.value, login.elements.password.value);
  login.elements.password.value = "";
  login.hidden = true;
  poll();
};
logout.onclick = () => location.reload();
onhashchange = () => view && open();
poll();
