// What the tests of OpenCode V1's own behaviour share.
import { scenario } from "../harness/index.mjs";

/** A scenario in V1 alone. */
export const inV1 = (title, setup, body) => scenario(title, { ...setup, hosts: ["opencode1"] }, body);

/** The texts of the toasts shown so far. */
export const toasts = (host) =>
  host.events.filter(({ type }) => type === "tui.toast.show").map(({ properties }) => properties.message);

/** A session's messages as the host has stored them. */
export const transcript = (host, session) => host.api("GET", `/session/${session.id}/message`);
