import { Plus } from "lucide-preact";
import { useId, useState } from "preact/hooks";
import { answer, api, type Schemas } from "../../shared/api";
import { Form } from "../../shared/controls";
import { factName, factValue } from "../../shared/format";
import { useLoad } from "../../shared/loading";
import { useDraft } from "../drafts";
import { SaveBar, type Saving, useSetting } from "./saving";
import { t } from "./texts";

const USUAL = ["title", "organisation", "aliases", "ticker", "kind", "year", "quarter", "period", "date", "publisher"];
const MOST_SUGGESTED = 500;
const EXAMPLES: Record<string, string> = { year: "YYYY", quarter: "1–4", date: "YYYY-MM-DD" };

/** What has been typed into a field, and what stood there `before`. */
type Edits = Record<string, { before: string; text: string }>;

/** Only the fields that were typed in are sent, so two editors who change different facts both keep theirs. */
export function FactsForm({
  known: { document, set_facts, revision },
  ...saving
}: Saving & { known: Schemas["Versions"] }) {
  const [edits = {}, setEdits] = useDraft<Edits>(`facts ${document.id}`);
  const facets = useLoad((signal) => answer(api.GET("/v1/facets", { signal })), []);
  const standing = (key: string) => [document.facts[key] ?? []].flat().join("; ");
  const changed = Object.entries(edits).filter(([key, { text }]) => text.trim() !== standing(key));
  const edit = (key: string, text: string) =>
    setEdits({ ...edits, [key]: { before: edits[key]?.before ?? standing(key), text } });

  function end() {
    setEdits(undefined);
    saving.onDone();
  }

  const setting = useSetting(document.id, revision, { ...saving, onDone: end });
  const keys = [...new Set([...USUAL, ...Object.keys(document.facts), ...Object.keys(edits)])];
  return (
    <Form
      class="stack"
      onSubmit={() => setting.run(Object.fromEntries(changed.map(([key, { text }]) => [key, asSent(key, text)])))}
    >
      <p class="quiet small">{t.factsWhy}</p>
      <div class="facts">
        {keys.map((key) => (
          <Fact
            key={key}
            name={key}
            standing={standing(key)}
            edit={edits[key]}
            usual={facets.data?.values[key]?.slice(0, MOST_SUGGESTED) ?? []}
            isSet={set_facts.includes(key)}
            onInput={(text) => edit(key, text)}
          />
        ))}
      </div>
      <NewFact onAdd={(key) => keys.includes(key) || edit(key, "")} />
      <SaveBar label={t.save} state={setting} disabled={!changed.length} onCancel={end} />
    </Form>
  );
}

function asSent(key: string, text: string): string | string[] {
  const values = text
    .split(/[;；]/)
    .map((value) => value.trim())
    .filter(Boolean);
  return key !== "title" && values.length > 1 ? values : text.trim();
}

interface FactProps {
  name: string;
  standing: string;
  edit?: Edits[string];
  /** The values that other documents have. */
  usual: string[];
  isSet: boolean;
  onInput: (text: string) => void;
}

function Fact({ name, standing, edit, usual, isSet, onInput }: FactProps) {
  const id = useId();
  const isOvertaken = edit && edit.before !== standing && edit.text !== standing;
  return (
    <div class={name === "title" ? "field wide" : "field"}>
      <span>
        <label for={id}>{t.factNames[name] ?? factName(name)}</label>{" "}
        {isSet && <span class="badge">{t.setByHand}</span>}
      </span>
      <input
        id={id}
        name={name}
        autocomplete="off"
        list={usual.length ? `${id}-usual` : undefined}
        placeholder={EXAMPLES[name]}
        aria-describedby={isOvertaken ? `${id}-now` : undefined}
        value={edit?.text ?? standing}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
      <datalist id={`${id}-usual`}>
        {usual.map((value) => (
          <option key={value} value={value} label={factValue(name, value)} />
        ))}
      </datalist>
      {isOvertaken && (
        <p id={`${id}-now`} class="small overtaken">
          {t.nowIs(standing)}
        </p>
      )}
    </div>
  );
}

function NewFact({ onAdd }: { onAdd: (key: string) => void }) {
  const [name, setName] = useState("");
  const key = name.trim().toLowerCase().replace("organization", "organisation");
  const isAFact = key !== "collection"; // that would move the document, without saying who reads it then

  function add({ currentTarget: { form } }: { currentTarget: HTMLInputElement | HTMLButtonElement }) {
    if (!key || !isAFact) return;
    onAdd(key);
    setName("");
    setTimeout(() => form?.querySelector<HTMLElement>(`[name="${CSS.escape(key)}"]`)?.focus());
  }

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLInputElement }) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    add(event);
  }

  return (
    <div class="row">
      <input
        aria-label={t.newFact}
        placeholder={t.newFact}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <button type="button" disabled={!key || !isAFact} onClick={add}>
        <Plus /> {t.addFact}
      </button>
      {!isAFact && <p class="quiet small">{t.notAFact}</p>}
    </div>
  );
}
