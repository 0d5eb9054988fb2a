// What an editor has typed and not saved. It outlives its form, a reload and signing in again, but not the browser's tab.

import { useState } from "preact/hooks";

export function remembered<T>(key: string): T | undefined {
  const kept = sessionStorage.getItem(`ibid ${key}`);
  return kept === null ? undefined : JSON.parse(kept);
}

export function remember(key: string, value: unknown): void {
  sessionStorage.removeItem(`ibid ${key}`);
  try {
    if (value !== undefined) sessionStorage.setItem(`ibid ${key}`, JSON.stringify(value));
  } catch {
    // The storage is full, so it lasts only as long as its form.
  }
}

/** Undefined until something is typed, and again once it is set to that. A component keeps one `key`. */
export function useDraft<T>(key: string): [T | undefined, (draft: T | undefined) => void] {
  const [draft, setDraft] = useState(() => remembered<T>(key));
  return [
    draft,
    (next) => {
      setDraft(next);
      remember(key, next);
    },
  ];
}
