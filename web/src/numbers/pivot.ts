// A list of numbers as a grid: a group for each item, a line for each organisation, and a column for each period.

import { type Measure, measureOf } from "../shared/amounts";
import type { Schemas } from "../shared/api";
import { dotted } from "../shared/format";

export type Figure = Schemas["Number"];

/** Its numbers are of one currency and unit, and from one publisher. */
export interface Line {
  name: string;
  /** Which broker's it is, or which of several rows. */
  note: string;
  measure: Measure;
  figures: Figure[];
}

export interface Group {
  item: string;
  lines: Line[];
}

export const columnOf = ({ period }: Figure) => period?.label ?? "";
export const nameOf = ({ organisation, sources }: Figure) => organisation ?? sources[0]?.document.name ?? "";
const kindOf = ({ currency, unit }: Figure) => dotted(currency, unit);
const noteOf = ({ publisher, date, context }: Figure) => dotted(publisher, publisher && date, context);

/** For the address. It names the same number after more items or periods have been added. */
export function keyOf(figure: Figure): string {
  const cell = figure.sources[0]?.url.split("/").at(-1);
  return [figure.item, columnOf(figure), cell].join("|");
}

export function grouped<T>(things: T[], key: (thing: T) => string): T[][] {
  const groups = new Map<string, T[]>();
  for (const thing of things) groups.get(key(thing))?.push(thing) ?? groups.set(key(thing), [thing]);
  return [...groups.values()];
}

const PARTS_OF_YEAR = ["Q1", "Q2", "H1", "Q3", "9M", "Q4", "H2", ""];

function placeByName(figure: Figure): string | undefined {
  const [, year, forecast, part = ""] = /^FY(\d{4})(E?)(?: (Q[1-4]|H[12]|9M))?$/.exec(columnOf(figure)) ?? [];
  return year && `${year} ${PARTS_OF_YEAR.indexOf(part)} ${forecast}`;
}

function placeByEnd({ period }: Figure): string {
  return period ? `${period.end} ${String(period.months).padStart(3, "0")}` : "9";
}

/** Companies' fiscal periods of one name share a column. One's Q3 may end before another's Q2, so names come first. */
export function columnsOf(figures: Figure[]): string[] {
  const areNamed = figures.every(placeByName);
  const order = (figure: Figure) => (areNamed && placeByName(figure)) || placeByEnd(figure);
  return [...new Set(figures.toSorted((a, b) => order(a).localeCompare(order(b))).map(columnOf))];
}

/** Whether it is for a whole fiscal year, or is the balance at the end of one. One without a period goes with these. */
export function isYearly({ period }: Figure): boolean {
  return !period || /^FY\d+E?$/.test(period.label);
}

export function groupsOf(figures: Figure[]): Group[] {
  return grouped(figures, ({ item }) => item).map((own) => {
    // Like amounts share a unit, so that a column can be read downwards.
    const measures = new Map(grouped(own, kindOf).map((like) => [kindOf(like[0] as Figure), measureOf(like)]));
    const ownFirst = grouped(own, nameOf).flatMap((its) =>
      its.toSorted((a, b) => Number(!!a.publisher) - Number(!!b.publisher)),
    );
    const lines = grouped(ownFirst, (one) => JSON.stringify([nameOf(one), noteOf(one), kindOf(one)])).map((inLine) => {
      const first = inLine[0] as Figure;
      return {
        name: nameOf(first),
        note: noteOf(first),
        measure: measures.get(kindOf(first)) as Measure,
        figures: inLine,
      };
    });
    return { item: (own[0] as Figure).item, lines };
  });
}
