import "./upload.css";
import { CloudUpload } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { problemText } from "../../shared/problems";
import type { Destinations } from "../Collections";
import { t } from "./texts";

interface DropZoneProps {
  destinations: Destinations;
  single?: boolean;
  onFiles: (files: File[]) => void;
}

export function DropZone({ destinations, single, onFiles }: DropZoneProps) {
  const input = useRef<HTMLInputElement>(null);
  const [isOver, setOver] = useState(false);

  function onDragOver(event: DragEvent) {
    event.preventDefault();
    setOver(true);
  }

  function onDrop(event: DragEvent) {
    event.preventDefault();
    setOver(false);
    onFiles([...(event.dataTransfer?.files ?? [])]);
  }

  function onChange({ currentTarget: picker }: { currentTarget: HTMLInputElement }) {
    onFiles([...(picker.files ?? [])]);
    picker.value = ""; // so that the same file can be picked again
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: its button does the same
    <div
      class={isOver ? "drop-zone over" : "drop-zone"}
      onDragOver={onDragOver}
      onDragLeave={() => setOver(false)}
      onDrop={onDrop}
    >
      <CloudUpload />
      <div class="row">
        {t.drop}
        <button type="button" onClick={() => input.current?.click()}>
          {single ? t.chooseOne : t.choose}
        </button>
      </div>
      <p class="quiet small">{t.types(destinations.max_megabytes)}</p>
      <input
        ref={input}
        type="file"
        hidden
        multiple={!single}
        accept={destinations.extensions.join()}
        onChange={onChange}
      />
    </div>
  );
}

/** Why the server would refuse a file, where that can be told without sending it. */
export function whyRefused({ name, size }: File, { extensions, max_megabytes: limit }: Destinations) {
  if (!extensions.some((extension) => name.toLowerCase().endsWith(extension)))
    return problemText({ kind: "unknown-type" });
  if (size === 0) return problemText({ kind: "empty-file" });
  return size > limit * 2 ** 20 ? problemText({ kind: "too-many-megabytes", values: { limit } }) : undefined;
}
