import { DocumentPicker } from "../documents/DocumentPicker";
import { type Query, setQuery } from "../shared/address";
import { answer, api } from "../shared/api";
import { useLoad } from "../shared/loading";
import type { Side } from "./marking";
import { t } from "./texts";

const DEEPEST = 3; // levels of the sections that are offered

export const SECTION_KEYS = { before: "section", after: "after_section" };

/** A document, one of its kept versions, and perhaps a section. */
export function SideChooser({ side, query }: { side: Side; query: URLSearchParams }) {
  const given = query.get(side) ?? "";
  const id = given.split("@")[0] as string;
  const overview = useLoad(
    given
      ? (signal) =>
          answer(api.GET("/v1/documents/{document}/overview", { params: { path: { document: given } }, signal }))
      : null,
    [given],
  ).data;
  const versions =
    useLoad(
      id
        ? (signal) =>
            answer(api.GET("/v1/documents/{document}/versions", { params: { path: { document: id } }, signal }))
        : null,
      [id],
    ).data?.versions ?? [];
  const name = t.sides[side];
  const change = (changes: Query) => setQuery({ after_section: null, ...changes, change: null, more: null });
  // A section's id means nothing in another document or version.
  const choose = (document: string | null) => change({ [side]: document, [SECTION_KEYS[side]]: null });
  const hasOlderSection = query.has("section");

  return (
    <div class="side-chooser">
      <DocumentPicker
        label={t.document(name)}
        chosen={given ? { value: given, label: overview?.document.name ?? "…" } : undefined}
        onChange={choose}
      />
      {overview && (
        <div class="row">
          {versions.length > 1 && (
            <select
              aria-label={t.version(name)}
              value={overview.document.version}
              onChange={(event) => choose(`${id}@v${event.currentTarget.value}`)}
            >
              {versions.map(({ version }) => (
                <option key={version} value={version}>
                  {t.versionName(version)}
                </option>
              ))}
            </select>
          )}
          <select
            class="grow"
            aria-label={t.section(name)}
            disabled={side === "after" && !hasOlderSection}
            value={query.get(SECTION_KEYS[side]) ?? ""}
            onChange={(event) => change({ [SECTION_KEYS[side]]: event.currentTarget.value })}
          >
            <option value="">{side === "after" && hasOlderSection ? t.alike : t.whole}</option>
            {overview.sections
              .filter((section) => section.level <= DEEPEST || section.id === query.get(SECTION_KEYS[side]))
              .map((section) => (
                <option key={section.id} value={section.id}>
                  {"\u2003".repeat(section.level - 1) + section.title}
                </option>
              ))}
          </select>
        </div>
      )}
    </div>
  );
}
