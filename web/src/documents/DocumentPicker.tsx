import { useState } from "preact/hooks";
import { answer, api } from "../shared/api";
import { Combobox, type Option } from "../shared/Combobox";
import { dotted, factsOf } from "../shared/format";
import { useLoad } from "../shared/loading";
import { useSettled } from "../shared/typing";
import { t } from "./texts";

interface PickerProps {
  label: string;
  chosen?: Option;
  onChange: (document: string | null) => void;
}

export function DocumentPicker({ label, chosen, onChange }: PickerProps) {
  const [typed, setTyped] = useState("");
  const words = useSettled(typed);
  const found = useLoad((signal) => answer(api.GET("/v1/browse", { params: { query: { words } }, signal })), [words]);
  // Enter takes the first option, so none may stay from what was typed before.
  const documents = (words === typed && found.data?.documents) || [];
  return (
    <Combobox
      label={label}
      placeholder={t.typeName}
      chosen={chosen ? [chosen] : []}
      options={documents.map((one) => ({ value: one.id, label: one.name, hint: dotted(...factsOf(one)) }))}
      onType={setTyped}
      onChoose={onChange}
      onRemove={() => onChange(null)}
    />
  );
}
