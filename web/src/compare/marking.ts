// The server writes a change as one text with [-removed-] and {+added+} words. Here each side gets its own.

import type { Schemas } from "../shared/api";

export type Side = "before" | "after";
export const SIDES: Side[] = ["before", "after"];

export interface Run {
  text: string;
  isChanged: boolean;
}

const MARKED = /(\[-.*?-\]|\{\+.*?\+\})/s;
const ESCAPED = /(?<=\[)\\(?=-)|(?<=-)\\(?=\])|(?<=\{)\\(?=\+)|(?<=\+)\\(?=\})/g;

export function runsOf(text: string, side: Side): Run[] {
  return text.split(MARKED).flatMap((part, index) => {
    const isChanged = index % 2 === 1;
    if (!part || (isChanged && part.startsWith("[") !== (side === "before"))) return [];
    return [{ text: (isChanged ? part.slice(2, -2) : part).replace(ESCAPED, ""), isChanged }];
  });
}

/** A row's runs, cell by cell. */
export function cellsOf(runs: Run[]): Run[][] {
  const cells: Run[][] = [[]];
  for (const { text, isChanged } of runs) {
    for (const [index, part] of text.split(/(?<=^| )\|(?= |$)/).entries()) {
      if (index) cells.push([]);
      if (part.trim()) cells.at(-1)?.push({ text: part, isChanged });
    }
  }
  return cells;
}

export function isTable({ before, after }: Schemas["Change"]): boolean {
  return Boolean(before?.table || after?.table);
}
