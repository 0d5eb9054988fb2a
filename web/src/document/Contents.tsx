import { useEffect, useRef, useState } from "preact/hooks";
import { Choice } from "../shared/controls";
import type { Goal, Overview } from "./reading";
import { t } from "./texts";

interface Entry {
  block: string;
  title: string;
  page?: number | null;
  level: number;
}

const DEEPEST = 4; // levels that are indented

export function Contents({
  overview,
  page,
  onGoal,
}: {
  overview: Overview;
  page?: number;
  onGoal: (goal: Goal) => void;
}) {
  const [listed, setListed] = useState<"outline" | "tables">(overview.sections.length ? "outline" : "tables");
  const list = useRef<HTMLUListElement>(null);
  const entries: Entry[] =
    listed === "outline"
      ? overview.sections
      : overview.tables.map(({ id, title, page, rows }) => ({
          block: id,
          title: title ?? `${t.untitled} (${t.rows(rows)})`,
          page,
          level: 1,
        }));
  const current = page
    ? (entries.find((one) => one.page === page) ?? entries.findLast((one) => (one.page ?? 0) < page))
    : undefined;
  useEffect(
    () => void list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }),
    [current?.block],
  );

  return (
    <nav class="contents" aria-label={t.contents}>
      <Choice
        label={t.contents}
        value={listed}
        onChange={setListed}
        options={[
          ["outline", t.outline],
          ["tables", `${t.tables} ${overview.tables.length}`],
        ]}
      />
      {!entries.length && <p class="quiet">{listed === "outline" ? t.noOutline : t.noTables}</p>}
      <ul ref={list} onKeyDown={moveFocus}>
        {entries.map((entry) => (
          <li key={entry.block}>
            <button
              type="button"
              data-level={Math.min(entry.level, DEEPEST)}
              aria-current={entry === current ? "location" : undefined}
              tabIndex={entry === (current ?? entries[0]) ? 0 : -1}
              onClick={() => onGoal({ block: entry.block, page: entry.page ?? undefined, y: overview.tops[entry.block] })}
            >
              <span>{entry.title}</span>
              <span class="quiet">{entry.page}</span>
            </button>
          </li>
        ))}
      </ul>
    </nav>
  );
}

/** An outline has hundreds of entries, so it is one stop for Tab, and the arrow keys move in it. */
function moveFocus(event: KeyboardEvent): void {
  const item = (event.target as HTMLElement).closest("li");
  const next = { ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling }[event.key];
  if (!next) return;
  event.preventDefault();
  next.querySelector("button")?.focus();
}
