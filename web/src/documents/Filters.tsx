import "./documents.css";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { slots } from "../editor/slots";
import type { Query } from "../shared/address";
import { answer, api, type Schemas } from "../shared/api";
import { factName, factValue } from "../shared/format";
import { useLoad } from "../shared/loading";
import { Empty } from "../shared/Notice";
import { may, useToken } from "../shared/session";
import { t } from "./texts";

const FACTS = ["organisation", "year", "kind", "publisher", "collection", "format"];

export function useFacets() {
  return useLoad((signal) => answer(api.GET("/v1/facets", { signal })), []);
}

/** The facts that an address filters on. */
export function whereOf(query: URLSearchParams): Record<string, string> {
  return Object.fromEntries([...query].filter(([key]) => FACTS.includes(key)));
}

interface FiltersProps {
  facets?: Schemas["Facets"];
  query: URLSearchParams;
  onChange: (changes: Query) => void;
  /** The keys of the filters among the children, which are cleared with the others. */
  alsoClears?: string[];
  children?: ComponentChildren;
}

/** A list for each fact in which the documents differ. It applies at once, and is coloured while it is set. */
export function Filters({ facets, query, onChange, alsoClears = [], children }: FiltersProps) {
  const keys = [...FACTS, ...alsoClears];
  return (
    <div class="row filters" role="group" aria-label={t.filters}>
      {FACTS.map((fact) => (
        <FactFilter
          key={fact}
          fact={fact}
          values={facets?.values[fact]}
          chosen={query.get(fact) ?? ""}
          onChange={onChange}
        />
      ))}
      {children}
      {keys.some((key) => query.has(key)) && (
        <button
          type="button"
          class="plain"
          onClick={() => onChange(Object.fromEntries(keys.map((key) => [key, null])))}
        >
          {t.clear}
        </button>
      )}
    </div>
  );
}

function FactFilter({
  fact,
  values,
  chosen,
  onChange,
}: {
  fact: string;
  values?: string[];
  chosen: string;
  onChange: FiltersProps["onChange"];
}) {
  const options = useMemo(() => {
    const known = (fact === "year" ? values?.toReversed() : values) ?? [];
    return [...new Set([...known, ...(chosen ? [chosen] : [])])].map((value) => (
      <option key={value} value={value}>
        {factValue(fact, value)}
      </option>
    ));
  }, [fact, values, chosen]);
  if (!chosen && options.length < 2) return null;
  return (
    <select
      class={chosen ? "set" : undefined}
      aria-label={factName(fact)}
      value={chosen}
      onChange={(event) => onChange({ [fact]: event.currentTarget.value })}
    >
      <option value="">{factName(fact)}</option>
      {options}
    </select>
  );
}

export function NoDocuments() {
  if (may(useToken(), "write") && slots.FirstUpload) return <slots.FirstUpload />;
  return (
    <Empty title={t.none}>
      <p>{t.noneWhy}</p>
    </Empty>
  );
}
