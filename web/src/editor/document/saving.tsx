import { answer, api, type Schemas } from "../../shared/api";
import { useAction } from "../../shared/loading";
import { errorText, Failure, Notice } from "../../shared/Notice";
import { announce, isConflict } from "../outcomes";
import { t as common } from "../texts";
import { t } from "./texts";

export interface Saving {
  onDone: () => void;
  /** Somebody else has changed the document, which is to be loaded again. */
  onStale?: () => void;
}

type Facts = Schemas["DocumentRef"]["facts"];

/** Sets facts or collections, unless the document has changed since its `revision` was read. */
export function useSetting(document: string, revision: string | null | undefined, { onDone, onStale }: Saving) {
  return useAction(async (body: Facts) => {
    const params = { path: { document }, query: { expected_revision: revision } };
    try {
      const outcome = await answer(api.PATCH("/v1/documents/{document}", { params, body }));
      onDone();
      announce(outcome);
    } catch (error) {
      if (isConflict(error)) onStale?.();
      throw error;
    }
  });
}

interface SaveBarProps {
  label: string;
  state: { busy: boolean; error?: unknown };
  disabled: boolean;
  onCancel: () => void;
}

export function SaveBar({ label, state: { busy, error }, disabled, onCancel }: SaveBarProps) {
  return (
    <>
      {isConflict(error) ? (
        <Notice tone="bad">{`${errorText(error)} ${t.keptYours}`}</Notice>
      ) : (
        <Failure error={error} />
      )}
      <div class="row end">
        <button type="button" onClick={onCancel}>
          {common.cancel}
        </button>
        <button type="submit" class="primary" aria-busy={busy} disabled={disabled}>
          {label}
        </button>
      </div>
    </>
  );
}
