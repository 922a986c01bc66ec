// Requests to the server. The login is kept in this page's memory alone.

let authorization = null;

export class Refusal extends Error {
  constructor(status, reason) {
    super(reason);
    this.status = status;
  }
}

export function logIn(user, password) {
  const bytes = new TextEncoder().encode(`${user}:${password}`);
  authorization = `Basic ${btoa(String.fromCharCode(...bytes))}`;
}

export const hasLoggedIn = () => authorization !== null;
export const get = (name, parameters) => send("GET", name, parameters);
export const post = (name, parameters) => send("POST", name, parameters);

async function send(method, name, parameters = {}) {
  const response = await fetch(`api/${name}?${new URLSearchParams(parameters)}`, {
    method,
    headers: { "X-Larder-Console": "1", ...(authorization && { Authorization: authorization }) },
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) {
    throw new Refusal(response.status, (await response.text()).trim());
  }
  return response.json();
}
