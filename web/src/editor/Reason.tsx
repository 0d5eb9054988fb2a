import { useId } from "preact/hooks";
import { Field } from "../shared/controls";
import { t } from "./texts";

interface ReasonProps {
  value: string;
  usual: string[];
  onInput: (reason: string) => void;
}

/** Why an editor decides something, which is recorded with it. */
export function Reason({ value, usual, onInput }: ReasonProps) {
  const list = useId();
  return (
    <>
      <Field label={t.reason}>
        <input
          required
          list={list}
          autocomplete="off"
          value={value}
          onInput={(event) => onInput(event.currentTarget.value)}
        />
      </Field>
      <datalist id={list}>
        {usual.map((reason) => (
          <option key={reason} value={reason} />
        ))}
      </datalist>
    </>
  );
}
