import { inMeasure, type Measure } from "../shared/amounts";
import { dotted } from "../shared/format";
import type { Choosing } from "./NumberGrid";
import { columnOf, columnsOf, type Figure, type Group, grouped, type Line } from "./pivot";
import { t } from "./texts";

const MOST_LINES = 8; // that colours can tell apart
const TICKS = 4;

/** What one chart may hold: one item, in one unit, over periods of one length. */
export interface Plot {
  key: string;
  title: string;
  measure: Measure;
  lines: Line[];
}

export function plotsOf(groups: Group[], nameOf: (item: string) => string): Plot[] {
  return groups.flatMap(({ item, lines }) =>
    grouped(lines, ({ measure }) => measure.name).flatMap((like) => {
      const { measure } = like[0] as Line;
      const spans = [...new Set(like.flatMap(({ figures }) => figures.flatMap(({ period }) => period?.months ?? [])))];
      return spans
        .toSorted((a, b) => b - a)
        .map((months) => ({
          key: [item, measure.name, months].join("|"),
          title: dotted(nameOf(item), measure.name, spans.length > 1 && (t.spans[months] ?? months)),
          measure,
          lines: like
            .map((line) => ({ ...line, figures: line.figures.filter(({ period }) => period?.months === months) }))
            .filter(({ figures }) => figures.length),
        }));
    }),
  );
}

/** Round steps that take in zero and every amount. */
function ticksOf(amounts: number[]): number[] {
  const [least, most] = [Math.min(0, ...amounts), Math.max(0, ...amounts)];
  const rough = (most - least || 1) / TICKS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(least / step);
  return Array.from({ length: Math.max(Math.ceil(most / step) - first, 1) + 1 }, (_, index) => (first + index) * step);
}

/** Bars from zero. The grid below has the same numbers for the keyboard and for screen readers. */
export function Chart({ plot: { title, measure, lines: all }, chosen, onChoose }: Choosing & { plot: Plot }) {
  const isBroker = ({ figures }: Line) => Number(Boolean(figures[0]?.publisher));
  const lines = all.toSorted((a, b) => isBroker(a) - isBroker(b)).slice(0, MOST_LINES);
  const isOfOne = lines.every(({ name }) => name === lines[0]?.name);
  const figures = lines.flatMap((line) => line.figures);
  const ticks = ticksOf(figures.map(({ amount }) => amount));
  const [bottom, top] = [ticks[0] as number, ticks.at(-1) as number];
  const share = (amount: number) => `${(100 * amount) / (top - bottom)}%`;

  const bar = (figure: Figure, line: Line, index: number) => (
    // biome-ignore lint/a11y: a shortcut for the pointer
    <span
      key={index}
      class={`column-bar series-${index} ${figure.basis} ${figure === chosen ? "chosen" : ""}`}
      title={dotted(line.name, line.note, columnOf(figure), `${inMeasure(figure.amount, measure)} ${measure.name}`)}
      style={{ height: share(Math.abs(figure.amount)), bottom: share(Math.min(figure.amount, 0) - bottom) }}
      onClick={() => onChoose(figure)}
    />
  );

  return (
    <div class="chart">
      <div class="plot" role="img" aria-label={title}>
        {ticks.map((tick) => (
          <span key={tick} class={tick ? "tick" : "tick zero"} style={{ bottom: share(tick - bottom) }}>
            <span>{inMeasure(tick, measure)}</span>
          </span>
        ))}
        {columnsOf(figures).map((column) => (
          <div key={column} class="period">
            {lines.map((line, index) =>
              line.figures.filter((figure) => columnOf(figure) === column).map((figure) => bar(figure, line, index)),
            )}
            <span class="period-name">{column}</span>
          </div>
        ))}
      </div>
      <p class="legend small">
        {lines.map(({ name, note }, index) => (
          <span key={index}>
            <span class={`swatch series-${index}`} /> {(isOfOne && note) || dotted(name, note)}
          </span>
        ))}
        {all.length > lines.length && <span class="quiet">{t.chartPart(lines.length, all.length)}</span>}
      </p>
    </div>
  );
}
