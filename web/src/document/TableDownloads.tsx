import { Sheet } from "lucide-preact";
import { fileUrl } from "../shared/address";
import type { Overview } from "./reading";
import { t } from "./texts";

const FORMATS = { xlsx: "Excel", csv: "CSV" };

export function TableDownloads({ overview: { document, release }, table }: { overview: Overview; table: string }) {
  return Object.entries(FORMATS).map(([format, name]) => (
    <a
      key={format}
      class="button plain"
      title={t.download(name)}
      href={fileUrl(["documents", document.id, "tables", table, "file"], { format, release })}
    >
      {format === "xlsx" && <Sheet />}
      {name}
    </a>
  ));
}
