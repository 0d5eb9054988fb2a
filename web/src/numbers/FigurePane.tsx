import { SourcePane } from "../document/SourcePane";
import { setQuery } from "../shared/address";
import { exact } from "../shared/amounts";
import type { Schemas } from "../shared/api";
import { dotted } from "../shared/format";
import { Notice } from "../shared/Notice";
import { SourceButton } from "../shared/SourceButton";
import { worded } from "../shared/wording";
import { useItems } from "./items";
import { columnOf, type Figure, nameOf } from "./pivot";
import { t } from "./texts";

/** A number with all that is known of it, above its cell. The address says which, counting other reports' after its own. */
export function FigurePane({ figure, query }: { figure: Figure; query: URLSearchParams }) {
  const { nameOf: itemName, named, inWords } = useItems();
  const item = itemName(figure.item);
  const onShow = (source: number) => setQuery({ source: source || null }, { replace: true });
  const others = figure.also_reported ?? [];
  const urls = [figure, ...others].flatMap(({ sources }) => sources.map(({ url }) => url));
  const shown = urls[Number(query.get("source"))] ?? urls[0];
  const buttons = (sources: Schemas["Source"][]) =>
    sources.map((source, place) => (
      <SourceButton key={place} source={source} shown={shown} onShow={(url) => onShow(urls.indexOf(url))} />
    ));

  return (
    <>
      <section class="above-source" aria-label={t.about}>
        <div class="row">
          <h2>{exact(figure)}</h2>
          <span class="badge">{t.bases[figure.basis]}</span>
          <span class="quiet">
            {dotted(
              nameOf(figure),
              item,
              columnOf(figure),
              figure.context,
              figure.publisher,
              figure.rating && `${t.rating}: ${figure.rating}`,
            )}
          </span>
        </div>
        {figure.formula && <p class="small">= {inWords(figure.formula)}</p>}
        {figure.warnings?.map((warning) => (
          <Notice key={warning} tone="warn">
            {worded(named(warning))}
          </Notice>
        ))}
        {urls.length > 1 && <div>{buttons(figure.sources)}</div>}
        {others.map((other, place) => (
          <div key={place}>
            <p class="small">
              <span class="badge warn">{t.restated}</span> {t.restatedWhy}: {exact({ ...other, unit: figure.unit })}
            </p>
            {buttons(other.sources)}
          </div>
        ))}
      </section>
      {shown && <SourcePane url={shown} />}
    </>
  );
}
