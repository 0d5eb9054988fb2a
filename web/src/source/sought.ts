import type { RefObject } from "preact";
import { useEffect } from "preact/hooks";

const highlight = "highlights" in CSS ? new Highlight() : null;
if (highlight) CSS.highlights.set("sought", highlight);

/** Colours `sought` wherever it stands in an element, without changing the element. `content` is what that shows. */
export function useSought(element: RefObject<HTMLElement | null>, sought: string | undefined, content: unknown): void {
  useEffect(() => {
    if (!highlight || !element.current || !sought?.trim()) return;
    const ranges = rangesOf(sought.trim(), element.current);
    for (const range of ranges) highlight.add(range);
    return () => {
      for (const range of ranges) highlight.delete(range);
    };
  }, [element, sought, content]);
}

function rangesOf(sought: string, element: HTMLElement): StaticRange[] {
  const pattern = new RegExp(sought.replace(/[^\p{L}\p{N}]/gu, "\\$&"), "gi");
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const ranges = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { index, 0: found } of (node as Text).data.matchAll(pattern)) {
      const ends = { startOffset: index, endOffset: index + found.length };
      ranges.push(new StaticRange({ startContainer: node, endContainer: node, ...ends }));
    }
  }
  return ranges;
}
