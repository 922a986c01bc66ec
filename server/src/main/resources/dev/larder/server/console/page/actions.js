// The changes that an operator can make. Each asks first.

import { post } from "./api.js";
import { button, code, h } from "./dom.js";

const EXTENSIONS = { "10 minutes": 600, "1 hour": 3600, "1 day": 86400 };

export const usePolicy = (policy, label = "Use") =>
  button(label, () =>
    ask("Change the policy", "Change", () => post("policy", { policy }), [
      h("p", "Set maxmemory-policy to ", code(policy), "."),
      policy === "noeviction" && h("p.note", "Once memory is full, writes will fail."),
      policy.startsWith("allkeys") && h("p.note", "It may evict keys that have no lifetime."),
      h("p.note", "The change lasts until a restart, unless you call CONFIG REWRITE."),
    ]),
  );

export const extend = (database, key, label = "Extend") =>
  button(label, () => {
    const choices = Object.entries(EXTENSIONS).map(([name, value]) => h("option", { value }, name));
    const seconds = h("select", choices);
    ask("Extend a lifetime", "Extend", () => post("extend", { database, key, seconds: seconds.value }), [
      h("p", code(key), " will keep its present value for longer."),
      h("label", "Add", seconds),
    ]);
  });

export const block = (host) =>
  button("Block", () =>
    ask("Block a client", "Block", () => post("block", { host }), [
      h("p", "Every connection from ", code(host), " is closed, and new ones are refused."),
      h("p.note", "That includes any other application or replica at this address."),
    ]),
  );

export const unblock = (host) =>
  button("Unblock", () =>
    ask("Unblock a client", "Unblock", () => post("unblock", { host }), h("p", code(host), " may connect again.")),
  );

function ask(title, verb, change, explanation) {
  const error = h("p.error", { role: "alert" });
  const confirm = h("button.primary", verb);
  const close = () => {
    dialog.close();
    // The focus goes back to a button in live content, which would then hold still.
    document.activeElement.blur();
  };
  const onsubmit = async (event) => {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await change();
      close();
    } catch (failure) {
      error.textContent = failure.message;
      confirm.disabled = false;
    }
  };
  const controls = h("div.controls", button("Cancel", close), confirm);
  const dialog = h(
    "dialog",
    { onclose: () => dialog.remove() },
    h("form", { onsubmit }, h("h2", title), explanation, error, controls),
  );
  document.body.append(dialog);
  dialog.showModal();
}
