import { useLayoutEffect, useRef } from "preact/hooks";
import { type Picked, slots } from "../editor/slots";
import { exact } from "../shared/amounts";
import type { Schemas } from "../shared/api";
import { CopyLink } from "../shared/CopyLink";
import { dateTime, dotted, person, place } from "../shared/format";
import { Warnings } from "../shared/Warnings";
import { printed } from "../source/cells";
import { Grid } from "../source/Grid";
import { cellSpot, type Goal, type Marks, type Overview } from "./reading";
import { TableDownloads } from "./TableDownloads";
import { t } from "./texts";

interface CitedProps {
  overview: Overview;
  marks: Marks;
  withRows: boolean;
  onGoal: (goal: Goal) => void;
  onPick: (spot: string) => void;
}

/** What is marked, as ibid has read it, to be held against the page. */
export function Cited({ overview, marks, withRows, onGoal, onPick }: CitedProps) {
  const { table, origin, page } = marks;
  const picked = pickedOf(marks, overview);
  const headerPage = marks.labels?.[0]?.page;
  return (
    <div class="cited" role="group" aria-label={t.cited}>
      <Warnings warnings={marks.warnings} />
      {withRows && table && <CitedRows marks={marks} table={table} onPick={onPick} />}
      {withRows && marks.text && origin !== "native" && <p>{marks.text}</p>}
      <div class="row">
        <p class="meaning" role="status">
          <CellMeaning marks={marks} />
          <span class="quiet">
            {dotted(
              !marks.column && table?.caption !== marks.locator?.sheet && table?.caption,
              !marks.column && table?.unit,
              place(marks),
            )}
          </span>
          {origin !== "native" && <span class="badge info">{t.origins[origin]}</span>}
        </p>
        <div class="actions">
          {headerPage && headerPage !== page && (
            <button
              type="button"
              class="plain"
              onClick={() => onGoal({ page: headerPage, y: marks.labels?.[0]?.bbox[1] })}
            >
              {t.headerOn(headerPage)}
            </button>
          )}
          {table && <TableDownloads overview={overview} table={table.id} />}
          <CopyLink url={marks.url} label={t.link} />
          {picked && slots.PickedActions && (
            <slots.PickedActions
              document={overview.document}
              release={overview.release}
              active={overview.active}
              picked={picked}
            />
          )}
        </div>
      </div>
      {picked?.corrections.toReversed().map((correction, index) => (
        <CorrectionNote key={index} correction={correction} />
      ))}
    </div>
  );
}

function CitedRows({ marks, table, onPick }: { marks: Marks; table: Schemas["Rows"]; onPick: (spot: string) => void }) {
  const frame = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    frame.current?.querySelector("[aria-selected=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [marks.url]);
  return (
    <div ref={frame} class="cited-rows">
      <Grid
        label={table.caption ?? t.untitled}
        rows={table.rows}
        headerRows={table.header_rows}
        markedRows={marks.rows}
        markedColumn={marks.column}
        onPick={(_, row, column) => onPick(cellSpot(table.id, row, column))}
      />
    </div>
  );
}

function cellOf({ table, rows, column }: Marks): Schemas["Cell"] | undefined {
  return column ? table?.rows.find(({ number }) => number === rows?.[0])?.cells[column - 1] : undefined;
}

function CellMeaning({ marks }: { marks: Marks }) {
  const cell = cellOf(marks);
  if (!cell) return null;
  const { text, value, amount, currency, unit, period } = cell;
  if (typeof value !== "number") return <strong class="words">{printed(cell)}</strong>;
  return (
    <>
      <strong>{text}</strong>
      {typeof amount === "number" ? (
        <span>
          {dotted(
            `= ${exact({ amount, currency, unit: currency ? null : unitOfAmount(cell.scale, unit) })}`,
            period?.label,
          )}
        </span>
      ) : (
        <span class="badge warn">{t.notSettled}</span>
      )}
    </>
  );
}

/** A unit such as "thousand tonnes" is that of the printed number, and not of its amount. */
function unitOfAmount(scale: number | null | undefined, unit: string | null | undefined) {
  return unit === "%" || (scale ?? 1) === 1 ? unit : null;
}

function pickedOf(marks: Marks, { corrections }: Overview): Picked | undefined {
  const [cell, block] = [cellOf(marks), marks.words?.[0]?.block];
  let picked: Omit<Picked, "corrections">;
  if (cell && marks.table)
    picked = { target: marks.table.id, row: marks.rows?.[0], column: marks.column ?? undefined, text: cell.text ?? "" };
  else if (block && typeof marks.text === "string") picked = { target: block, text: marks.text };
  else return undefined;
  const isHere = ({ target, row, column }: Schemas["Correction"]) =>
    target === picked.target && (row ?? undefined) === picked.row && (column ?? undefined) === picked.column;
  return { ...picked, corrections: corrections.filter(isHere) };
}

function CorrectionNote({ correction: { old, review } }: { correction: Schemas["Correction"] }) {
  return (
    <p class="correction-note small">
      {t.correctedBy(person(review.by), dateTime(review.at))} · {t.was}: <del>{old}</del> · {t.why}: {review.reason}
    </p>
  );
}
