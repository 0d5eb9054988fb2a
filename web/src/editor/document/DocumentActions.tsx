import "./document.css";
import { History, Pencil } from "lucide-preact";
import { useRef } from "preact/hooks";
import { address, setQuery, useRoute } from "../../shared/address";
import { answer, api, type Schemas } from "../../shared/api";
import { Choice, Dialog, IconButton } from "../../shared/controls";
import { useLoad } from "../../shared/loading";
import { Failure, Notice, Spinner } from "../../shared/Notice";
import { may, useToken } from "../../shared/session";
import type { OfDocument } from "../slots";
import { FactsForm } from "./FactsForm";
import { MoveForm } from "./MoveForm";
import { RemoveForm } from "./RemoveForm";
import { t } from "./texts";
import { Versions } from "./Versions";

const TABS = ["facts", "collections", "versions", "remove"] as const;
type Tab = (typeof TABS)[number];

const open = (edit: Tab | null) => setQuery({ edit }, { replace: true });

/** Any reader sees the versions. An editor also changes the present one. */
export function DocumentActions({ document, active }: OfDocument) {
  const isEditor = may(useToken(), "write");
  const asked = useRoute().query.get("edit");
  const tab = TABS.find((one) => one === asked);
  return (
    <>
      <IconButton icon={History} label={t.tabs.versions} onClick={() => open("versions")} />
      {isEditor && active && (
        <button type="button" onClick={() => open("facts")}>
          <Pencil /> {t.edit}
        </button>
      )}
      {tab && <EditDialog document={document} tab={tab} isEditor={isEditor} />}
    </>
  );
}

function EditDialog({
  document: { id, name, warnings },
  tab,
  isEditor,
}: Pick<OfDocument, "document"> & { tab: Tab; isEditor: boolean }) {
  const loaded = useLoad(
    (signal) => answer(api.GET("/v1/documents/{document}/versions", { params: { path: { document: id } }, signal })),
    [id],
  );
  // If somebody removes the document, what has been typed stays in view.
  const last = useRef(loaded.data);
  last.current = loaded.data ?? last.current;
  const known = last.current;
  return (
    <div class="editing">
      <Dialog title={name} onClose={() => open(null)}>
        <div class="stack">
          {known?.may_change && (
            <div class="row">
              <Choice label={t.parts} options={TABS.map((one) => [one, t.tabs[one]])} value={tab} onChange={open} />
              {warnings > 0 && <a href={address(["review", id])}>{t.toReview(warnings)}</a>}
            </div>
          )}
          {isEditor && known?.may_change === false && <Notice>{t.readOnly}</Notice>}
          <Failure error={loaded.error} retry={loaded.reload} />
          {known ? (
            <Part tab={known.may_change ? tab : "versions"} known={known} onStale={loaded.reload} />
          ) : (
            loaded.loading && <Spinner />
          )}
        </div>
      </Dialog>
    </div>
  );
}

function Part({ tab, known, onStale }: { tab: Tab; known: Schemas["Versions"]; onStale: () => void }) {
  const { document, collections, revision } = known;
  const common = { onStale, onDone: () => open(null) };
  if (tab === "facts") return <FactsForm known={known} {...common} />;
  if (tab === "collections")
    return <MoveForm document={document.id} collections={collections} revision={revision} {...common} />;
  if (tab === "remove") return <RemoveForm known={known} {...common} />;
  return <Versions known={known} />;
}
