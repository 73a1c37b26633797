// Server-sent events, read with fetch because EventSource cannot send a bearer token.

import { backOff, connection, credentials, isOutage, Problem, problemOf } from "./http.js";

// The server sends a comment every 15 s, so a longer silence is a dead connection.
const SILENCE = 45_000;

/**
 * Hands over every event after version `after`, once each and in order, until the table is over.
 * @param {string} path
 * @param {{after: number, token?: string, signal: AbortSignal}} from
 * @param {(events: TableEvent[]) => void} receive
 */
export async function follow(path, { after, token, signal }, receive) {
  for (let failures = 0; ; failures += 1) {
    const silent = new AbortController();
    let watchdog = setTimeout(() => silent.abort(), SILENCE);
    try {
      const response = await fetch(path, {
        headers: { ...credentials(token), "Last-Event-ID": String(after) },
        cache: "no-store",
        signal: AbortSignal.any([signal, silent.signal]),
      });
      if (!response.ok) throw await problemOf(response);
      connection.dispatchEvent(new Event("found"));
      if (response.status === 204 || !response.body) return;
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let unread = "";
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        failures = 0;
        clearTimeout(watchdog);
        watchdog = setTimeout(() => silent.abort(), SILENCE);
        const lines = (unread + chunk.value).split("\n");
        unread = lines.pop() ?? "";
        /** @type {TableEvent[]} */
        const events = lines
          .filter((line) => line.startsWith("data:"))
          .map((line) => JSON.parse(line.slice("data:".length)));
        const last = events.at(-1);
        if (!last) continue;
        after = last.version;
        receive(events);
        if (last.type === "table_ended") return;
      }
    } catch (error) {
      if (error instanceof Problem && error.status !== 429 && !isOutage(error)) throw error;
    } finally {
      clearTimeout(watchdog);
    }
    await backOff(failures, signal);
  }
}
