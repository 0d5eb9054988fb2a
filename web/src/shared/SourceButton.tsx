import type { Schemas } from "./api";
import { dotted, place } from "./format";

/** A cell that a number comes from. */
export function SourceButton({
  source,
  shown,
  onShow,
}: {
  source: Schemas["Source"];
  shown?: string;
  onShow: (url: string) => void;
}) {
  return (
    <button type="button" class="source" aria-pressed={source.url === shown} onClick={() => onShow(source.url)}>
      <strong>{source.text}</strong>
      <span>{dotted(source.row, source.document.name)}</span>
      {place(source)}
    </button>
  );
}
