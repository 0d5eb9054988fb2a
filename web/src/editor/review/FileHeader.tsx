import { ArrowLeft, Download, Trash2, Users } from "lucide-preact";
import { useState } from "preact/hooks";
import { address, fileUrl, go } from "../../shared/address";
import { answer, api } from "../../shared/api";
import { Dialog, IconButton } from "../../shared/controls";
import { baseChanged, useAction } from "../../shared/loading";
import { Failure, Notice } from "../../shared/Notice";
import { toast } from "../../shared/toast";
import { MoveForm } from "../document/MoveForm";
import { collectionsText } from "../outcomes";
import { t as common } from "../texts";
import type { ReviewFile } from "./file";
import { t } from "./texts";

export function FileHeader({ file }: { file: ReviewFile }) {
  const [asking, setAsking] = useState<"discard" | "move">();
  const close = () => setAsking(undefined);
  const { document, name, waiting, may_change, replaces, collections } = file;
  // Moving a next version would also move the published one, which is for that document's own view.
  const mayMove = waiting && may_change && (!replaces || !collections.length);
  return (
    <header class="review-header">
      <div class="row">
        <a class="button icon" href={address(["review"])} title={t.back} aria-label={t.back}>
          <ArrowLeft />
        </a>
        <div class="grow">
          <h1>{name}</h1>
          <p class="quiet small">{t.forWhom(collectionsText(collections))}</p>
        </div>
        {mayMove && <IconButton icon={Users} label={t.move} onClick={() => setAsking("move")} />}
        <a
          class="button icon"
          href={fileUrl(["review", "file"], { document })}
          title={t.original}
          aria-label={t.original}
        >
          <Download />
        </a>
        {waiting && may_change && (
          <button type="button" class="danger" onClick={() => setAsking("discard")}>
            <Trash2 /> {t.discard}
          </button>
        )}
      </div>
      <div role="status">
        <Standing file={file} />
      </div>
      {asking === "discard" && <DiscardDialog file={file} onClose={close} />}
      {asking === "move" && (
        <Dialog title={t.move} onClose={close}>
          <MoveForm document={document} collections={collections} onDone={close} />
        </Dialog>
      )}
    </header>
  );
}

function Standing({ file: { document, findings, held, waiting, replaces, may_change } }: { file: ReviewFile }) {
  const holds = findings.filter(({ severity, accepted }) => severity === "hold" && !accepted).length;
  const state = !waiting ? t.isPublished : holds ? t.stillHeld(holds) : held ? t.unplaced : t.staged;
  return (
    <Notice tone={held ? "warn" : waiting ? "info" : "good"}>
      <p>
        {state} {replaces && t.meanwhile(replaces.version)} {!may_change && t.readOnly}{" "}
        {!waiting && <a href={address(["document", document])}>{t.open}</a>}
      </p>
    </Notice>
  );
}

function DiscardDialog({
  file: { document, name, parse, replaces },
  onClose,
}: {
  file: ReviewFile;
  onClose: () => void;
}) {
  const discarding = useAction(async () => {
    await answer(api.POST("/v1/review/discard", { body: { document, expected_parse: parse } }));
    go(address(["review"]), { replace: true });
    toast(t.discarded);
    baseChanged();
  });
  return (
    <Dialog title={t.discardTitle(name)} onClose={onClose}>
      <div class="stack">
        <p>
          {t.discardWhy} {replaces && t.stays(replaces.version)}
        </p>
        <Failure error={discarding.error} />
        <div class="row end">
          <button type="button" onClick={onClose}>
            {common.cancel}
          </button>
          <button type="button" class="danger" aria-busy={discarding.busy} onClick={() => discarding.run()}>
            {t.discard}
          </button>
        </div>
      </div>
    </Dialog>
  );
}
