import type { Schemas } from "../shared/api";

const DASH = /[-‐-―−－]/;

/** A nil has no `text`, but an empty cell in place of its dash would look as if a number had been lost. */
export function printed({ text, raw, origin }: Schemas["Cell"]): string {
  if (text) return text;
  return raw && origin !== "corrected" && DASH.test(raw) ? raw.trim().replace(/\s+/g, " ") : "";
}
