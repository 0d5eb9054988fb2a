import type { Schemas } from "../shared/api";
import { Scroller } from "../shared/controls";
import { dotted, place } from "../shared/format";
import { cellsOf, isTable, type Run, runsOf, SIDES, type Side } from "./marking";
import { t } from "./texts";

type Change = Schemas["Change"];
const TONES = { added: "good", removed: "bad", reworded: "warn", moved: "info" };

export function ChangeRow({ change, isChosen, onChoose }: { change: Change; isChosen: boolean; onChoose: () => void }) {
  const { kind, moved, under, before, after } = change;
  return (
    <article class={`change ${kind}`} aria-current={isChosen || undefined}>
      <div class="row small">
        <span class={`badge ${TONES[kind]}`}>{dotted(t.kinds[kind], moved && t.kinds.moved)}</span>
        <span class="grow quiet under">{under}</span>
        <button type="button" class="plain" title={t.onPages} onClick={onChoose}>
          {[before, after].map((cited) => (cited ? place(cited) || "¶" : "–")).join(" → ")}
          <span class="unseen"> {t.onPages}</span>
        </button>
      </div>
      {SIDES.map((side) => (
        <div key={side} class={change[side] ? side : "absent"}>
          <span class="unseen">{t.sides[side]}: </span>
          {change[side] &&
            (isTable(change) ? (
              <Rows text={change.text} side={side} />
            ) : (
              <Runs runs={runsOf(change.text, side)} side={side} />
            ))}
        </div>
      ))}
    </article>
  );
}

function Runs({ runs, side }: { runs: Run[]; side: Side }) {
  const Changed = side === "before" ? "del" : "ins";
  return runs.map(({ text, isChanged }, index) => (isChanged ? <Changed key={index}>{text}</Changed> : text));
}

/** A row that only the other side has stays as a gap, so that the two sides' rows stand level. */
function Rows({ text, side }: { text: string; side: Side }) {
  const rows = text.split("\n").map((line) => cellsOf(runsOf(line.replace(/^\(moved\) /, "↕ "), side)));
  return (
    <Scroller label={`${t.sides[side]}: ${t.rows}`}>
      <table>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((runs, column) => (
                <td key={column}>
                  <Runs runs={runs} side={side} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
