import { address, go } from "../../shared/address";
import { answer, api, type Schemas } from "../../shared/api";
import { baseChanged, useAction } from "../../shared/loading";
import { Failure } from "../../shared/Notice";
import { toast } from "../../shared/toast";
import { collectionsText, isConflict } from "../outcomes";
import { t as common } from "../texts";
import type { Saving } from "./saving";
import { t } from "./texts";

export function RemoveForm({
  known: { document, collections, revision },
  onDone,
  onStale,
}: Saving & { known: Schemas["Versions"] }) {
  const removing = useAction(async () => {
    const params = { path: { document: document.id }, query: { expected_revision: revision } };
    try {
      const { refused } = await answer(api.DELETE("/v1/documents/{document}", { params }));
      go(address(["documents"]), { replace: true });
      toast(refused ? common.notActivated : t.removed(document.name));
      baseChanged();
    } catch (error) {
      if (isConflict(error)) onStale?.();
      throw error;
    }
  });
  return (
    <div class="stack">
      <p>{t.removeWhy(collectionsText(collections))}</p>
      <p>{t.removeKeeps}</p>
      <Failure error={removing.error} />
      <div class="row end">
        <button type="button" onClick={onDone}>
          {common.cancel}
        </button>
        <button type="button" class="danger" aria-busy={removing.busy} onClick={() => removing.run()}>
          {t.remove}
        </button>
      </div>
    </div>
  );
}
