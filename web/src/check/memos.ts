// A memo is too long for an address, and too private for the browser's history. So the address only has its key.

export interface Memo {
  text: string;
  about: string;
  /** From reading its file. */
  warnings: string[];
}

export const DRAFT = "draft";

export function keepMemo(memo: Memo, key = Date.now().toString(36)): string {
  try {
    sessionStorage.setItem(`memo ${key}`, JSON.stringify(memo));
  } catch {
    // It is full of earlier ones. What else it holds, such as an editor's unsaved text, must stay.
    for (const earlier of Object.keys(sessionStorage))
      if (earlier.startsWith("memo ")) sessionStorage.removeItem(earlier);
    sessionStorage.setItem(`memo ${key}`, JSON.stringify(memo));
  }
  return key;
}

export function keptMemo(key: string): Memo | null {
  return JSON.parse(sessionStorage.getItem(`memo ${key}`) ?? "null");
}
