import "./combobox.css";
import { X } from "lucide-preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { t } from "./texts";

export interface Option {
  value: string;
  label: string;
  hint?: string;
}

interface ComboboxProps {
  label: string;
  placeholder?: string;
  chosen: Option[];
  /** Those that fit what has been typed. */
  options: Option[];
  onType: (text: string) => void;
  onChoose: (value: string) => void;
  onRemove: (value: string) => void;
  /** Whether Enter takes the typed text itself, unless an option has been picked with the arrow keys. */
  takesAnyText?: boolean;
}

const MOST_SHOWN = 50;

/** A field that suggests, and shows what has been chosen as chips. It follows ARIA's pattern for a combobox. */
export function Combobox({
  label,
  placeholder,
  chosen,
  options,
  onType,
  onChoose,
  onRemove,
  takesAnyText,
}: ComboboxProps) {
  const id = useId();
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [open, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const shown = options.filter(({ value }) => !chosen.some((one) => one.value === value)).slice(0, MOST_SHOWN);
  const isListed = open && shown.length > 0;
  useEffect(() => void document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" }), [id, active]);

  function type(typed: string, opens: boolean) {
    setText(typed);
    setOpen(opens);
    setActive(-1);
    onType(typed.trim());
  }

  function choose(value: string | undefined) {
    if (!value) return;
    onChoose(value);
    type("", false);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      setOpen(true);
      setActive(Math.min(Math.max(active + (event.key === "ArrowDown" ? 1 : -1), 0), shown.length - 1));
    } else if (event.key === "Enter") {
      choose(shown[active]?.value ?? (takesAnyText ? text.trim() : text && shown[0]?.value));
    } else if (event.key === "Escape" && open) {
      setOpen(false);
    } else return;
    event.preventDefault();
  }

  function remove(value: string) {
    onRemove(value);
    input.current?.focus();
  }

  return (
    <div class="field combobox">
      <span>
        <label for={id}>{label}</label>
      </span>
      <div class="chips">
        {chosen.map((one) => (
          <Chip key={one.value} text={one.label} onRemove={() => remove(one.value)} />
        ))}
        <input
          ref={input}
          id={id}
          type="text"
          role="combobox"
          autocomplete="off"
          aria-autocomplete="list"
          aria-expanded={isListed}
          aria-controls={`${id}-list`}
          aria-activedescendant={isListed && shown[active] ? `${id}-${active}` : undefined}
          placeholder={chosen.length ? undefined : placeholder}
          value={text}
          onInput={(event) => type(event.currentTarget.value, true)}
          onClick={() => setOpen(true)}
          onBlur={() => setOpen(false)}
          onKeyDown={onKeyDown}
        />
      </div>
      <div
        id={`${id}-list`}
        role="listbox"
        aria-label={label}
        tabIndex={-1}
        hidden={!isListed}
        onMouseDown={(event) => event.preventDefault()}
      >
        {shown.map(({ value, label, hint }, index) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents: the field keeps the focus, and handles the keys
          <div
            key={value}
            id={`${id}-${index}`}
            role="option"
            tabIndex={-1}
            aria-selected={index === active}
            onClick={() => choose(value)}
          >
            {label} <span class="quiet small">{hint}</span>
          </div>
        ))}
      </div>
    </div>
  );
}

export function Chip({ text, onRemove }: { text: string; onRemove: () => void }) {
  return (
    <button type="button" class="chip" aria-label={t.remove(text)} title={text} onClick={onRemove}>
      <span>{text}</span>
      <X />
    </button>
  );
}
