/** In code points, as the server counts. */
export interface Span {
  start: number;
  stop: number;
}

/** A text with some spans of it marked. */
export function Stressed({ text, spans }: { text: string; spans: Span[] }) {
  if (!spans.length) return text;
  const letters = [...text];
  let done = 0;
  const parts = spans
    .toSorted((a, b) => a.start - b.start)
    .flatMap(({ start, stop }) => {
      const [before, inside] = [letters.slice(done, start), letters.slice(Math.max(start, done), stop)];
      done = Math.max(stop, done);
      return [before.join(""), <mark key={start}>{inside.join("")}</mark>];
    });
  return [...parts, letters.slice(done).join("")];
}
