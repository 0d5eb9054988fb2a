import { Plus, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { answer, api, type Schemas } from "../shared/api";
import { useLoad } from "../shared/loading";
import { t } from "./texts";

export type Destinations = Schemas["Destinations"];

const LONG_LIST = 10; // from which it can be searched
const TOKENS_NAMED = 8;

export function useDestinations() {
  return useLoad((signal) => answer(api.GET("/v1/collections", { signal })), []);
}

interface ChoiceProps {
  destinations: Destinations;
  chosen: string[];
  onChange: (chosen: string[]) => void;
}

export function CollectionChoice({ destinations, chosen, onChange }: ChoiceProps) {
  const [sought, setSought] = useState("");
  const sizes = new Map(destinations.collections.map(({ name, documents }) => [name, documents]));
  const fits = (name: string) => chosen.includes(name) || name.toLowerCase().includes(sought.toLowerCase());
  const toggle = (name: string) =>
    onChange(chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name].sort());
  return (
    <fieldset class="collection-choice stack">
      <legend>{t.collections}</legend>
      {sizes.size > LONG_LIST && (
        <input
          type="search"
          aria-label={t.findCollection}
          placeholder={t.findCollection}
          onInput={(event) => setSought(event.currentTarget.value)}
        />
      )}
      <div class="options">
        {[...new Set([...sizes.keys(), ...chosen])].filter(fits).map((name) => (
          <label key={name}>
            <input type="checkbox" checked={chosen.includes(name)} onChange={() => toggle(name)} />
            <span class="grow">{name}</span> <span class="quiet small">{t.documents(sizes.get(name) ?? 0)}</span>
          </label>
        ))}
      </div>
      {destinations.may_create && <NewCollection onAdd={(name) => chosen.includes(name) || toggle(name)} />}
    </fieldset>
  );
}

function NewCollection({ onAdd }: { onAdd: (name: string) => void }) {
  const [name, setName] = useState("");

  function add() {
    if (name.trim()) onAdd(name.trim());
    setName("");
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault(); // or the form around it would be sent without this collection
    add();
  }

  // Leaving the field adds it too, so that a typed name is never passed over in silence.
  return (
    <div class="row">
      <input
        class="grow"
        aria-label={t.newCollection}
        placeholder={t.newCollection}
        value={name}
        onInput={(event) => setName(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={add}
      />
      <button type="button" tabIndex={-1} onClick={add}>
        <Plus /> {t.add}
      </button>
    </div>
  );
}

/** Who reads a file that is in these collections. Only an admin is told their names. */
export function Audience({ destinations, collections }: { destinations: Destinations; collections: string[] }) {
  const limited = destinations.collections.flatMap(({ name, tokens }) => (collections.includes(name) && tokens) || []);
  const tokens = [...new Set([...limited, ...(destinations.unlimited_tokens ?? [])])];
  const named = t.list(tokens.slice(0, TOKENS_NAMED));
  return (
    <div class="notice info" role="status">
      <Users />
      <div>
        <p>{collections.length ? t.readBy(t.either(collections.map(t.quoted))) : t.readByFew}</p>
        {tokens.length > 0 && (
          <p class="detail">
            {t.today(tokens.length > TOKENS_NAMED ? t.andMore(named, tokens.length - TOKENS_NAMED) : named)}
          </p>
        )}
      </div>
    </div>
  );
}
