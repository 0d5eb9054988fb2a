const MARGIN = 72; // pixels, which leave room for a table's header

/** Scrolls only its own `view`. On a phone, scrollIntoView would also push the file's state off the screen. */
export function reveal(element: Element, view: Element): void {
  const [own, around] = [element.getBoundingClientRect(), view.getBoundingClientRect()];
  view.scrollBy(
    beyond(own.left, own.right, around.left, around.right),
    beyond(own.top, own.bottom, around.top, around.bottom),
  );
}

/** How far to scroll along one axis. Of something too long, the start is shown. */
function beyond(start: number, end: number, viewStart: number, viewEnd: number): number {
  if (start >= viewStart && end <= viewEnd) return 0;
  return Math.min(start - viewStart - MARGIN, end - viewEnd + MARGIN);
}
