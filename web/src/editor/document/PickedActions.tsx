import { Pencil } from "lucide-preact";
import { useState } from "preact/hooks";
import { setQuery } from "../../shared/address";
import type { Schemas } from "../../shared/api";
import { Dialog } from "../../shared/controls";
import { baseChanged } from "../../shared/loading";
import { may, useToken } from "../../shared/session";
import { CorrectionForm, correctionTitle, spotKey } from "../CorrectionForm";
import { announce } from "../outcomes";
import type { OfDocument, Picked } from "../slots";
import { t } from "../texts";

export function PickedActions({ document, active, picked }: OfDocument & { picked: Picked }) {
  const [isOpen, setOpen] = useState(false);
  if (!may(useToken(), "write") || !active) return null;

  function onSaved(outcome: Schemas["Reviewed"]) {
    setOpen(false);
    setQuery({ release: null }, { replace: true }); // the one that a link names is no longer the active one
    announce(outcome);
  }

  function close() {
    setOpen(false);
    baseChanged(); // somebody else may have got there first
  }

  return (
    <>
      <button type="button" class="plain" onClick={() => setOpen(true)}>
        <Pencil /> {t.correct}
      </button>
      {isOpen && (
        <div class="beside-page">
          <Dialog title={correctionTitle(picked)} onClose={close}>
            <CorrectionForm
              key={spotKey(picked)}
              of={{ document: document.id, expected_version: document.version }}
              picked={picked}
              onSaved={onSaved}
              onCancel={close}
            />
          </Dialog>
        </div>
      )}
    </>
  );
}
