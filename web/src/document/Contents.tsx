import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { Choice } from "../shared/controls";
import { findingText } from "../shared/findings";
import type { Goal, Overview } from "./reading";
import { t } from "./texts";

type Listed = "outline" | "tables" | "warnings";

interface Entry extends Goal {
  title: string;
  level?: number;
}

const DEEPEST = 4; // levels that are indented

function entriesOf({ sections, tables, findings, tops }: Overview): Record<Listed, Entry[]> {
  const at = (block: string, page?: number | null) => ({ block, page: page ?? undefined, y: tops[block] });
  return {
    outline: sections.map(({ block, page, title, level }) => ({ ...at(block, page), title, level })),
    tables: tables.map(({ id, page, title, rows }) => ({
      ...at(id, page),
      title: title ?? `${t.untitled} (${t.rows(rows)})`,
    })),
    warnings: findings.flatMap((one) =>
      one.page ? [{ page: one.page, y: one.bbox?.[1], title: findingText(one, one.message) }] : [],
    ),
  };
}

export function Contents({
  overview,
  page,
  onGoal,
}: {
  overview: Overview;
  page?: number;
  onGoal: (goal: Goal) => void;
}) {
  const [listed, setListed] = useState<Listed>(overview.sections.length ? "outline" : "tables");
  const list = useRef<HTMLUListElement>(null);
  const all = useMemo(() => entriesOf(overview), [overview]);
  const entries = all[listed];
  const current = page
    ? (entries.find((one) => one.page === page) ?? entries.findLast((one) => (one.page ?? 0) < page))
    : undefined;
  useEffect(() => void list.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }), [current]);

  const choices: [Listed, string][] = [
    ["outline", t.outline],
    ["tables", t.tables],
  ];
  if (all.warnings.length) choices.push(["warnings", `${t.warnings} ${all.warnings.length}`]);
  return (
    <nav class="contents" aria-label={t.contents}>
      <Choice label={t.contents} value={listed} onChange={setListed} options={choices} />
      {!entries.length && <p class="quiet">{t.nothingListed}</p>}
      <ul ref={list} class={listed} onKeyDown={moveFocus}>
        {entries.map((entry, index) => (
          <li key={index}>
            <button
              type="button"
              title={entry.title}
              data-level={Math.min(entry.level ?? 1, DEEPEST)}
              aria-current={entry === current ? "location" : undefined}
              tabIndex={entry === (current ?? entries[0]) ? 0 : -1}
              onClick={() => onGoal({ block: entry.block, page: entry.page, y: entry.y })}
            >
              <span>{entry.title}</span> <span class="quiet">{entry.page}</span>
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
