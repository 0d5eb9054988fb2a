import { History, TriangleAlert } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { inMeasure, type Measure } from "../shared/amounts";
import { Scroller } from "../shared/controls";
import { dotted } from "../shared/format";
import { columnOf, columnsOf, type Figure, type Group } from "./pivot";
import { t } from "./texts";

export interface Choosing {
  chosen?: Figure;
  onChoose: (figure: Figure) => void;
}

export function NumberGrid({
  groups,
  nameOf,
  ...choosing
}: Choosing & { groups: Group[]; nameOf: (item: string) => string }) {
  const figures = groups.flatMap(({ lines }) => lines.flatMap((line) => line.figures));
  const columns = columnsOf(figures);
  const grid = useRef<HTMLDivElement>(null);
  // The latest periods are the ones that are wanted first.
  useLayoutEffect(() => {
    const scroller = grid.current?.querySelector(".scroller");
    scroller?.scrollTo({ left: scroller.scrollWidth });
  }, [columns.join()]);
  useLayoutEffect(() => {
    grid.current?.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [choosing.chosen]);
  useLayoutEffect(() => flagCutNumbers(grid.current?.querySelector(".scroller") as HTMLElement), [groups]);
  return (
    <div ref={grid} class="stack">
      <Scroller label={t.numbers}>
        <table class="figures">
          <thead>
            <tr>
              <th scope="col">{t.organisation}</th>

              {columns.map((column) => (
                <th key={column} scope="col" class="number">
                  {column || t.undated}
                </th>
              ))}
            </tr>
          </thead>
          {groups.map(({ item, lines }) => (
            <tbody key={item}>
              <tr class="item">
                <th scope="rowgroup" colSpan={columns.length + 1}>
                  <span>{nameOf(item)}</span>
                </th>
              </tr>
              {lines.map(({ name, note, measure, figures }, index) => (
                <tr key={index}>
                  <th scope="row">
                    <span class="line-name">
                      <span class={note && name === lines[index - 1]?.name ? "unseen" : undefined}>{name}</span>{" "}
                      {note && <span class="note">{note}</span>}
                      <span class="unit">{measure.name}</span>
                    </span>
                  </th>
                  {columns.map((column) => (
                    <td key={column} class="number">
                      {figures
                        .filter((figure) => columnOf(figure) === column)
                        .map((figure, place) => (
                          <FigureButton key={place} figure={figure} measure={measure} {...choosing} />
                        ))}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          ))}
        </table>
      </Scroller>
      <Legend figures={figures} />
    </div>
  );
}

/** Partly under the names or past the edge, 3,832 would read as 832 or as 3. It returns what stops the watching. */
function flagCutNumbers(scroller: HTMLElement): () => void {
  function flag() {
    const start = scroller.querySelector("th")?.getBoundingClientRect().right ?? 0;
    const end = scroller.getBoundingClientRect().left + scroller.clientLeft + scroller.clientWidth;
    for (const digits of scroller.querySelectorAll(".digits")) {
      const { left, right } = digits.getBoundingClientRect();
      digits.toggleAttribute("data-cut", (left < start && start < right) || (left < end && end < right));
    }
  }
  const resizing = new ResizeObserver(flag);
  resizing.observe(scroller);
  scroller.addEventListener("scroll", flag);
  return () => {
    resizing.disconnect();
    scroller.removeEventListener("scroll", flag);
  };
}

const isRestated = (figure: Figure) => Boolean(figure.also_reported?.length);
const isWarned = (figure: Figure) => Boolean(figure.warnings?.length);

function FigureButton({ figure, measure, chosen, onChoose }: Choosing & { figure: Figure; measure: Measure }) {
  const about = dotted(t.bases[figure.basis], isRestated(figure) && t.restated, isWarned(figure) && t.warned);
  return (
    <button
      type="button"
      class={`figure ${figure.basis}`}
      title={dotted(about, figure.period?.end)}
      aria-current={figure === chosen || undefined}
      onClick={() => onChoose(figure)}
    >
      {isWarned(figure) && <TriangleAlert class="flag" />}
      {isRestated(figure) && <History class="flag" />}
      <span class="digits">{inMeasure(figure.amount, measure)}</span>
      <span class="unseen"> {about}</span>
    </button>
  );
}

function Legend({ figures }: { figures: Figure[] }) {
  const has = (basis: Figure["basis"]) => figures.some((figure) => figure.basis === basis);
  return (
    <p class="legend quiet small">
      {has("derived") && <span class="derived">{t.bases.derived}</span>}
      {has("forecast") && <span class="forecast">{t.bases.forecast}</span>}
      {figures.some(isRestated) && (
        <span>
          <History class="flag" /> {t.restated}: {t.restatedWhy}
        </span>
      )}
      {figures.some(isWarned) && (
        <span>
          <TriangleAlert class="flag" /> {t.warned}
        </span>
      )}
    </p>
  );
}
