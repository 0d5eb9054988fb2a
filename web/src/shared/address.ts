// A view's whole state is in its address, after "#": #/SCREEN/PART?QUERY.

import { useEffect, useState } from "preact/hooks";
import { ROOT } from "./api";

export type Query = Record<string, string | number | boolean | readonly string[] | null | undefined>;

export interface Route {
  screen: string;
  parts: string[];
  query: URLSearchParams;
}

function queryString(query: Query, before?: URLSearchParams): string {
  const parameters = new URLSearchParams(before);
  for (const [key, value] of Object.entries(query)) {
    parameters.delete(key);
    for (const one of [value].flat()) if (one || one === 0) parameters.append(key, String(one));
  }
  return parameters.size ? `?${parameters}` : "";
}

/** A view's address. What is empty, false or null in `query` is left out. */
export function address(parts: string[], query: Query = {}): string {
  return `#/${parts.map(encodeURIComponent).join("/")}${queryString(query)}`;
}

/** The present address with some of its query changed. */
export function changedAddress(changes: Query): string {
  const { screen, parts, query } = currentRoute();
  return address([screen, ...parts]) + queryString(changes, query);
}

/** The url of a file or a picture under /v1. */
export function fileUrl(parts: (string | number)[], query: Query = {}): string {
  return `${ROOT}v1/${parts.map(encodeURIComponent).join("/")}${queryString(query)}`;
}

/** With `replace`, Back skips the view that is left. */
export function go(target: string, { replace = false } = {}): void {
  if (target === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", target);
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function setQuery(changes: Query, options: { replace?: boolean } = {}): void {
  go(changedAddress(changes), options);
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part; // an address that was cut off in the middle of a character
  }
}

function currentRoute(): Route {
  const [path = "", ...query] = location.hash.slice(2).split("?");
  const [screen, ...parts] = path.split("/").map(decoded);
  return { screen: screen || "search", parts, query: new URLSearchParams(query.join("?")) };
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useEffect(() => {
    const follow = () => setRoute(currentRoute());
    addEventListener("hashchange", follow);
    follow();
    return () => removeEventListener("hashchange", follow);
  }, []);
  return route;
}
