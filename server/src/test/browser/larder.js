// Runs ./larder for the tests.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

const LAUNCHER = fileURLToPath(new URL("../../../../larder", import.meta.url));

export const larder = (...words) => promisify(execFile)(LAUNCHER, words);

export async function startServer(...settings) {
  const [port, consolePort] = await freePorts(2);
  const started = await start([], port, ["--console-port", consolePort, "--save", "", ...settings]);
  return { ...started, url: `http://127.0.0.1:${consolePort}/` };
}

// One that is its own majority.
export async function startSentinel() {
  const [port, raftPort] = await freePorts(2);
  return start(["sentinel"], port, ["--bind", "127.0.0.1", "--sentinel", "peers", `127.0.0.1:${port}@${raftPort}`]);
}

async function start(command, port, settings) {
  const folder = mkdtempSync(join(tmpdir(), "larder-console-"));
  const options = [...command, "--port", port, "--dir", folder, ...settings];
  const child = spawn(LAUNCHER, options.map(String), { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  await new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => line.includes("Ready to accept") && resolve());
    exited.then(() => reject(new Error("The server did not start")));
  });
  return {
    port,
    folder,
    send: (...lines) => send(port, lines.flat()),
    async stop() {
      child.kill("SIGKILL");
      await exited;
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

// Sends inline commands on a connection of their own, and gives all that comes back.
function send(port, lines) {
  return new Promise((resolve) => {
    let replies = "";
    connect(port, "127.0.0.1")
      .on("data", (data) => (replies += data))
      .on("error", (error) => (replies += error.code))
      .on("close", () => resolve(replies))
      .end(lines.map((line) => `${line}\r\n`).join(""));
  });
}

export async function freePorts(count) {
  const listeners = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((listener) => listener.address().port);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}
