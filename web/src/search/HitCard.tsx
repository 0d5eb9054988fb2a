import { FileText } from "lucide-preact";
import { useState } from "preact/hooks";
import { citeOf } from "../document/reading";
import { address } from "../shared/address";
import type { Schemas } from "../shared/api";
import { CopyLink } from "../shared/CopyLink";
import { Scroller } from "../shared/controls";
import { dotted, factsOf, place } from "../shared/format";
import { Notice } from "../shared/Notice";
import { Stressed } from "../shared/Stressed";
import { Warnings } from "../shared/Warnings";
import { type Excerpt, markedUrl, shortened, whole } from "./excerpt";
import { useNils } from "./nils";
import { t } from "./texts";

export const NO_ANSWER = 0.2; // a score below this, as docs/search.md has it

export function HitCard({ hit, isChosen, onChoose }: { hit: Schemas["Hit"]; isChosen: boolean; onChoose: () => void }) {
  const [isWhole, setIsWhole] = useState(false);
  const all = useNils(hit, whole(hit));
  const short = shortened(all);
  const { prose, spans, header, rows } = isWhole ? all : short;
  const url = markedUrl(hit);

  function chooseByClick({ target }: MouseEvent) {
    if (getSelection()?.isCollapsed && !(target as Element).closest("a, button, summary, dialog")) onChoose();
  }

  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: its heading is a button that does the same
    <article class="hit card" aria-current={isChosen || undefined} onClick={chooseByClick}>
      <h2>
        <button type="button" onClick={onChoose}>
          <span>{hit.document.name}</span> <span class="where">{place(hit)}</span>
        </button>
      </h2>
      <p class="quiet small about">{dotted(...factsOf(hit.document), hit.section.slice(-2).join(" › "))}</p>
      {hit.superseded_by && <Notice tone="warn">{t.supersededBy(hit.superseded_by)}</Notice>}
      <Warnings warnings={hit.warnings} />
      {prose && (
        <p class={header.length && !isWhole ? "prose lead-in" : "prose"}>
          <Stressed text={prose} spans={spans} />
        </p>
      )}
      {header.length > 0 && <Rows header={header} rows={rows} />}
      <div class="actions small">
        <a class="button plain" href={address(["document", hit.document.id], { ...citeOf(url) })}>
          <FileText />
          {t.open}
        </a>
        <CopyLink url={url} label={t.link} />
        {(short.prose !== all.prose || short.rows.includes(null)) && (
          <button type="button" class="plain" aria-expanded={isWhole} onClick={() => setIsWhole(!isWhole)}>
            {isWhole ? t.showLess : t.showAll}
          </button>
        )}
        <span class="grow" />
        {hit.origin !== "native" && <span class="badge info">{t.origins[hit.origin]}</span>}
        {hit.score < NO_ANSWER && <span class="badge">{t.weak}</span>}
      </div>
    </article>
  );
}

const FIGURE = /^[^\p{L}]*[\d–—-][^\p{L}]*$/u;

function Rows({ header, rows }: Pick<Excerpt, "header" | "rows">) {
  const kindOf = (text: string, column: number) =>
    column && FIGURE.test(text) ? "number" : text.length > 8 ? "words" : "short";
  return (
    <Scroller label={t.table}>
      <table class="grid">
        <thead>
          <tr>
            {header.map((text, column) =>
              text ? (
                <th key={column} class={kindOf(text, column)}>
                  {text}
                </th>
              ) : (
                <td key={column} />
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={index} class={row ? (row.isMarked ? "marked" : undefined) : "left-out"}>
              {row ? (
                row.cells.map((text, column) => (
                  <td key={column} class={kindOf(text, column)}>
                    {text}
                  </td>
                ))
              ) : (
                <td colSpan={header.length}>⋯</td>
              )}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
