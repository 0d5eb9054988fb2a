import { useItems } from "../numbers/items";
import { columnOf, type Figure, nameOf } from "../numbers/pivot";
import { t as numbers } from "../numbers/texts";
import { address } from "../shared/address";
import { rounded } from "../shared/amounts";
import { dotted } from "../shared/format";
import { t } from "./texts";

/** The line items that a question asks for, before its hits. */
export function Figures({
  figures,
  chosen,
  onChoose,
}: {
  figures: Figure[];
  chosen?: Figure;
  onChoose: (figure: Figure) => void;
}) {
  const items = useItems();
  const distinct = (of: (figure: Figure) => string | null) => [...new Set(figures.flatMap((one) => of(one) ?? []))];
  const all = address(["numbers"], {
    item: distinct(({ item }) => item),
    organisation: distinct(({ organisation }) => organisation),
  });
  return (
    <div class="leading card">
      <div class="row small">
        <h2 class="grow quiet">{t.numbers}</h2>
        <a href={all}>{t.toNumbers}</a>
      </div>
      {figures.map((figure, index) => (
        <button
          key={index}
          type="button"
          aria-current={figure === chosen || undefined}
          onClick={() => onChoose(figure)}
        >
          <strong>{rounded(figure)}</strong>
          <span>{dotted(items.nameOf(figure.item), columnOf(figure), nameOf(figure), figure.publisher)}</span>
          {figure.basis !== "reported" && <span class="badge">{numbers.bases[figure.basis]}</span>}
          {!!figure.also_reported?.length && <span class="badge warn">{numbers.restated}</span>}
          {!!figure.warnings?.length && <span class="badge warn">{numbers.warned}</span>}
        </button>
      ))}
    </div>
  );
}
