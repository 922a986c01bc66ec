// Each view and action of the console, in a real browser on a real server. scripts/test-console runs it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { freePorts, larder, startSentinel, startServer } from "./larder.js";

const PATIENCE_MILLIS = 60_000;
const VIEWS = ["overview", "traffic", "memory", "expiry", "sizing", "keys", "slowlog", "replicas", "shards"];
const MARKUP = "<img src=x onerror=alert(1)>";

const times = (count, line) => Array.from({ length: count }, (_, i) => line(i));

describe("the console", { timeout: 10 * PATIENCE_MILLIS }, () => {
  let browser, server, page, problems, stopTraffic;

  const open = (view) => page.goto(`${server.url}#${view}`);
  const see = (text, within = page) => within.getByText(text).first().waitFor();
  const row = (text) => page.locator("tr, .finding").filter({ hasText: text }).first();
  const press = (name, within = page) => within.getByRole("button", { name, exact: true }).click();
  const overflows = () =>
    page.locator("html, .scroll").evaluateAll((boxes) => boxes.some((box) => box.scrollWidth > box.clientWidth));

  async function confirm(verb) {
    await press(verb, page.getByRole("dialog"));
    await page.getByRole("dialog").waitFor({ state: "detached" });
  }

  // Reports cover only the last seconds, so traffic goes on for as long as a test takes.
  function keepSending(...lines) {
    let isStopped = false;
    const loop = (async () => {
      while (!isStopped) {
        await server.send(...lines);
        await pause(200);
      }
    })();
    stopTraffic = () => ((isStopped = true), loop);
  }

  before(async () => {
    [browser, server] = await Promise.all([
      chromium.launch({ executablePath: process.env.CHROMIUM }),
      startServer("--maxmemory", "64mb", "--repl-diskless-sync-delay", "0"),
    ]);
  });

  after(() => Promise.all([browser?.close(), server?.stop()]));

  beforeEach(async () => {
    await server.send("FLUSHALL", "CONFIG RESETSTAT", "CONFIG SET maxmemory-policy allkeys-lru");
    problems = [];
    page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("dialog", (dialog) => problems.push(`A script of a key's ran: ${dialog.message()}`));
    page.on("request", (request) => request.url().startsWith("http://127.0.0.1:") || problems.push(request.url()));
  });

  afterEach(async () => {
    await stopTraffic?.();
    await page.close();
    assert.deepEqual(problems, []);
  });

  test("the overview charts a falling hit ratio, and says why as the doctor does", async () => {
    await open("overview");
    await see("Nothing to report.");
    assert.equal((await larder("doctor", `redis://127.0.0.1:${server.port}`)).stdout, "Nothing to report.\n");

    keepSending("CLIENT SETNAME crawler", times(500, (i) => `GET "\\x1b[2J${MARKUP}:${i}"`));
    await see(/miss storm on \\x1b\[.*crawler/, row("critical"));
    await see(/^0\.0%/, page.locator(".card", { hasText: "Hit ratio" }));
    assert.equal(await page.locator("canvas").count(), 6);
    assert.match((await larder("doctor", `127.0.0.1:${server.port}`)).stdout, /^CRITICAL +A miss storm on \\x1b\[/);
    const [finding] = JSON.parse((await larder("doctor", `127.0.0.1:${server.port}`, "--json")).stdout);
    assert.equal(finding.kind, "miss-storm");

    await press("See clients");
    await see(MARKUP, row("crawler"));
  });

  test("a client can be blocked and unblocked", async () => {
    keepSending(times(100, (i) => `GET absent:${i}`));
    await open("traffic");
    await press("Block", row("absent:*"));
    await confirm("Block");
    assert.doesNotMatch(await server.send("PING"), /PONG/);
    await press("Unblock");
    await confirm("Unblock");
    assert.match(await server.send("PING"), /PONG/);
  });

  test("a hot key's lifetime can be extended, whatever its name and database", async () => {
    const key = `"hot\\xff\\\\&${MARKUP}"`;
    await server.send("SELECT 3", `SET ${key} value EX 1000`);
    const deadline = async () => Number(/:(\d+)/.exec(await server.send("SELECT 3", `EXPIRETIME ${key}`))[1]);
    const earlier = await deadline();
    keepSending("SELECT 3", times(100, () => `GET ${key}`));
    await open("traffic");
    await press("Extend", row(MARKUP));
    await page.getByLabel("Add").selectOption("1 hour");
    await confirm("Extend");
    assert.equal(await deadline(), earlier + 3600);
  });

  test("the finding of a hot key about to expire leads to its remedy", async () => {
    keepSending("SET front:page value EX 50 NX", times(300, () => "GET front:page"));
    await open("overview");
    await press("Extend lifetime", row("front:page"));
    await confirm("Extend");
    assert.ok(Number(/:(\d+)/.exec(await server.send("TTL front:page"))[1]) > 500);
  });

  test("memory and expiry are shown by prefix", async () => {
    const due = Date.now() + 800_000;
    await server.send("SETRANGE blob:one 3000000 x", times(1500, (i) => `SET price:${i} value PXAT ${due}`));
    await open("memory");
    await see("1,500", row("price:*"));
    await see(/[23][.\d]* MB/, row("blob:one"));
    await open("expiry");
    await see("Wave of 1.5K", row("price:*"));
    assert.equal(await page.locator("canvas").count(), 2);
    await page.setViewportSize({ width: 360, height: 700 });
    assert.equal(await page.locator(".scroll").evaluate((box) => box.scrollWidth > box.clientWidth), false);
  });

  test("the curves compare policies, and one can be chosen", async () => {
    await server.send(times(100, (i) => [`GET k:${i}`, `SET k:${i} v`]).flat(), times(1900, (i) => `GET k:${i % 100}`));
    await open("sizing");
    await see("95.0%", row("allkeys-lfu"));
    await press("Use", row("allkeys-lfu"));
    await confirm("Change");
    await see("In use", row("allkeys-lfu"));
    assert.match(await server.send("CONFIG GET maxmemory-policy"), /allkeys-lfu/);
  });

  test("the key browser shows each type, as text", async () => {
    const value = `"${MARKUP}\\x00\\xc3\\xa9"`;
    const writes = {
      string: `SET t:string ${value}`,
      list: `RPUSH t:list ${value}`,
      set: `SADD t:set ${value}`,
      hash: `HSET t:hash field ${value}`,
      zset: `ZADD t:zset inf ${value}`,
      stream: `XADD t:stream * field ${value}`,
    };
    await server.send(Object.values(writes), "BF.ADD t:bloom x", times(300, (i) => `SET other:${i} v`));
    await open("keys");
    await page.getByRole("button", { name: "Find more" }).waitFor();
    await page.getByLabel("Pattern").fill("t:*");
    await press("Find");
    await page.getByText("other:").first().waitFor({ state: "detached" });
    for (const type of Object.keys(writes)) {
      await press(`t:${type}`);
      await see(`${MARKUP}\\x00é`, page.locator(".value", { hasText: `A ${type} that takes` }));
    }
    await press("t:bloom");
    await see("Capacity");
    assert.equal(await page.locator("main img").count(), 0);
  });

  test("the slow log shows a command", async () => {
    await server.send("CONFIG SET slowlog-log-slower-than 0", `ECHO "${MARKUP}"`, "CONFIG SET slowlog-log-slower-than -1");
    await open("slowlog");
    await see(`ECHO ${MARKUP}`);
  });

  test("a primary and its replica show each other, and a page notices its server's end", async () => {
    const replica = await startServer("--replicaof", "127.0.0.1", server.port);
    try {
      await open("replicas");
      await see("online", row(`127.0.0.1:${replica.port}`));
      await page.goto(`${replica.url}#replicas`);
      await see(/^up$/, row(`127.0.0.1:${server.port}`));
    } finally {
      await replica.stop();
    }
    await see("No connection");
  });

  test("a cluster's replica shows the shards, its own keys, and a node that has gone", async () => {
    await open("shards");
    await see("This server is not in a cluster.");

    const clustered = () => startServer("--cluster-enabled", "yes", "--repl-diskless-sync-delay", "0");
    const all = await Promise.all([clustered(), clustered(), clustered(), startSentinel()]);
    const [first, replica, second, sentinel] = all;
    const at = ({ port }) => `127.0.0.1:${port}`;
    try {
      await larder("cluster", "create", `${at(first)},${at(replica)}`, at(second), "--sentinel", at(sentinel));
      await page.goto(`${replica.url}#shards`);
      await see("this server", page.locator(".node", { hasText: at(replica) }));
      await see("0–8191", row(at(first)));
      await see("8,192", row(at(second)));

      // The key's slot is 3,300.
      while (!(await first.send("SET b shown")).includes("OK")) {
        await pause(200);
      }
      while (!(await replica.send("READONLY", "GET b")).includes("shown")) {
        await pause(200);
      }
      await page.goto(`${replica.url}#keys`);
      await press("b");
      await see("shown", page.locator("pre"));

      await second.stop();
      await page.setViewportSize({ width: 360, height: 700 });
      await page.goto(`${replica.url}#shards`);
      await see("down", row(at(second)));
      assert.equal(await overflows(), false);
    } finally {
      await Promise.all(all.map((each) => each.stop()));
    }
  });

  test("every view fits a narrow screen, and follows the colour scheme", async () => {
    const key = `long:${"x".repeat(200)}`;
    keepSending(`SET ${key} v EX 900`, times(600, (i) => (i % 2 ? `GET ${key}` : `GET absent:${i}`)));
    await page.setViewportSize({ width: 360, height: 700 });
    for (const view of VIEWS) {
      await open(view);
      await page.locator(`a[aria-current][href="#${view}"]`).waitFor();
      await page.locator("main :is(table, canvas, .empty)").first().waitFor();
      assert.equal(await overflows(), false, view);
      assert.equal(await page.locator("main > .error").textContent(), "", view);
    }
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await background(), light);
  });

  test("with a password it shows nothing before a login, and then only the user's keys", async () => {
    await server.send("MSET open:a 1 secret:a 2", "ACL SETUSER ops on >sésame ~open:* +@all -config", "CONFIG SET requirepass admin");
    try {
      await open("keys");
      await see("Locked");
      assert.equal(await page.locator("main").textContent(), "");
      await page.getByLabel("User").fill("ops");
      await page.getByLabel("Password").fill("wrong");
      await press("Log in");
      await see("Wrong user or password");
      await page.getByLabel("Password").fill("sésame");
      await press("Log in");
      await see("open:a");
      assert.equal(await page.getByText("secret:a").count(), 0);

      await open("sizing");
      await press("Use", row("noeviction"));
      await press("Change");
      await see("NOPERM");
      await press("Cancel");
      await press("Log out");
      await see("Locked");

      await assert.rejects(larder("doctor", `127.0.0.1:${server.port}`), /needs a password/);
      assert.equal((await larder("doctor", `redis://ops:s%C3%A9same@127.0.0.1:${server.port}`, "--json")).stdout, "[]\n");
    } finally {
      await server.send("AUTH admin", 'CONFIG SET requirepass ""');
    }
  });

  test("larder doctor reaches a server over TLS, and no server that it does not trust", async () => {
    const file = (name) => fileURLToPath(new URL(`../resources/tls/${name}`, import.meta.url));
    const [port] = await freePorts(1);
    const files = ["--tls-cert-file", file("ec.crt"), "--tls-key-file", file("ec.key"), "--tls-ca-cert-file", file("ca.crt")];
    const secure = await startServer("--tls-port", port, ...files);
    const doctor = (authority) =>
      larder("doctor", `rediss://localhost:${port}`, "--cacert", file(authority), "--cert", file("rsa.crt"), "--key", file("rsa.key"));
    try {
      assert.match((await doctor("ca.crt")).stdout, /^ADVICE +There is no memory limit/);
      await assert.rejects(doctor("stranger.crt"), { code: 1, stderr: /^larder: .*\n$/ });
    } finally {
      await secure.stop();
    }
  });

  test("larder simulate prints a table, and writes a chart that a browser shows", async () => {
    const [trace, chart] = ["trace.txt", "chart.svg"].map((name) => join(server.folder, name));
    writeFileSync(trace, ["key", ...times(100, (i) => `k${i % 10}`)].join("\r\n"));
    const { stdout } = await larder("simulate", trace, "--sizes", "5,100%", "--chart", chart);
    assert.match(stdout, /^ +10( +90\.0%){6}$/m);
    await page.setContent(readFileSync(chart, "utf8"));
    await see("allkeys-adaptive");
  });
});
