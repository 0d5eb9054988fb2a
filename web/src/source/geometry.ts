// Where pages and boxes stand in the scrolled column of pages. Boxes and points are in fractions of their page.

export type Box = [number, number, number, number];
export type Turns = 0 | 1 | 2 | 3; // quarter turns, clockwise

/** In points. */
export interface PageSize {
  page: number;
  width: number;
  height: number;
}

/** A `place` is what was cited, an `area` the passage around it, and a `label` its row's or column's name. */
export interface Mark {
  page: number;
  bbox: number[];
  kind: "place" | "area" | "label";
}

/** In pixels. */
export interface Frame {
  page: number;
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface Layout {
  frames: Frame[];
  width: number;
  height: number;
}

export const GAP = 10; // pixels around a page
export const ACTUAL_SIZE = 96 / 72; // pixels to the point at 100%
const LEGIBLE = 1.1; // below this, a statement's small print cannot be read
const CLOSE_UP = 1.8; // a mark is not opened larger than this

export function layOut(pages: PageSize[], scale: number, turns: Turns, viewWidth: number): Layout {
  const sizes = pages.map((size) => turnedSize(size, turns));
  const width = sizes.reduce((widest, size) => Math.max(widest, Math.floor(size.width * scale) + 2 * GAP), viewWidth);
  let top = GAP;
  const frames = sizes.map((size) => {
    const [across, down] = [Math.floor(size.width * scale), Math.floor(size.height * scale)];
    const frame = { page: size.page, left: Math.floor((width - across) / 2), top, width: across, height: down };
    top += down + GAP;
    return frame;
  });
  return { frames, width, height: top };
}

function turnedSize(size: PageSize, turns: Turns): PageSize {
  return turns % 2 ? { page: size.page, width: size.height, height: size.width } : size;
}

export function turnedBox(box: number[], turns: number): Box {
  const [x0, y0, x1, y1] = box as Box;
  return turns ? turnedBox([1 - y1, x0, 1 - y0, x1], turns - 1) : [x0, y0, x1, y1];
}

export function union(boxes: Box[]): Box {
  const side = (index: 0 | 1 | 2 | 3) => boxes.map((box) => box[index]);
  return [Math.min(...side(0)), Math.min(...side(1)), Math.max(...side(2)), Math.max(...side(3))];
}

/** The mark to open on: the first cited place, or else the first area. */
export function mainMark(marks: Mark[]): Mark | undefined {
  return marks.find(({ kind }) => kind === "place") ?? marks[0];
}

/** All that is marked on a page, as it is turned. */
export function markedOn(page: number, marks: Mark[], turns: Turns): Box {
  return turnedBox(union(marks.filter((mark) => mark.page === page).map(({ bbox }) => bbox as Box)), turns);
}

export function fittingScale(size: PageSize, turns: Turns, viewWidth: number): number {
  return (viewWidth - 2 * GAP) / turnedSize(size, turns).width;
}

/** What is marked fills the width, as far as that leaves the print neither tiny nor huge. */
export function openingScale(size: PageSize, marks: Mark[], turns: Turns, viewWidth: number): number {
  const fitting = fittingScale(size, turns, viewWidth);
  if (!marks.some(({ page }) => page === size.page)) return Math.min(fitting, CLOSE_UP);
  const [x0, , x1] = markedOn(size.page, marks, turns);
  const filling = (0.96 * fitting) / Math.max(x1 - x0, 0.01);
  return Math.min(Math.max(filling, fitting, LEGIBLE), CLOSE_UP);
}

/** The page at this height of the column. */
export function frameAt({ frames }: Layout, y: number): Frame | undefined {
  return frames.findLast(({ top }) => top <= y) ?? frames[0];
}

export function inPixels(frame: Frame, [x0, y0, x1, y1]: Box): Box {
  const { left, top, width, height } = frame;
  return [left + x0 * width, top + y0 * height, left + x1 * width, top + y1 * height];
}
