import { useState } from "preact/hooks";
import { useFacets } from "../documents/Filters";
import { setQuery } from "../shared/address";
import { Combobox, type Option } from "../shared/Combobox";
import type { useItems } from "./items";
import { t } from "./texts";

const YEARS_OFFERED = 5;

const containing = (values: string[]) => (typed: string) =>
  values.filter((value) => value.toLowerCase().includes(typed.toLowerCase())).map((value) => ({ value, label: value }));

/** Which items, of whom, and for when. Each change applies at once. */
export function Asking({ query, items }: { query: URLSearchParams; items: ReturnType<typeof useItems> }) {
  const { organisation = [], year = [] } = useFacets().data?.values ?? {};
  const newest = Math.max(...year.map(Number).filter(Boolean));
  const years = newest > 0 ? Array.from({ length: YEARS_OFFERED }, (_, back) => String(newest - back)) : [];
  const periods = [...(years.length ? [`${years.at(-1)}..${newest}`] : []), ...years, "latest", "TTM"];
  return (
    <div class="asking-numbers">
      <Many
        name="item"
        label={t.items}
        hint={t.itemsHint}
        query={query}
        matching={items.matching}
        nameOf={items.nameOf}
      />
      <Many
        name="organisation"
        label={t.organisations}
        hint={t.all}
        query={query}
        matching={containing(organisation)}
      />
      <Many name="period" label={t.periods} hint={t.periodsHint} query={query} matching={containing(periods)} />
    </div>
  );
}

interface ManyProps {
  name: string;
  label: string;
  hint: string;
  query: URLSearchParams;
  matching: (typed: string) => Option[];
  nameOf?: (value: string) => string;
}

function Many({ name, label, hint, query, matching, nameOf = String }: ManyProps) {
  const [typed, setTyped] = useState("");
  const values = query.getAll(name);
  return (
    <Combobox
      takesAnyText
      label={label}
      placeholder={hint}
      chosen={values.map((value) => ({ value, label: nameOf(value) }))}
      options={matching(typed)}
      onType={setTyped}
      onChoose={(value) => setQuery({ [name]: [...new Set([...values, value])] })}
      onRemove={(value) => setQuery({ [name]: values.filter((one) => one !== value) })}
    />
  );
}
