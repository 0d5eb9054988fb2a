import { address } from "../shared/address";
import { ApiError, answer, api } from "../shared/api";
import { useLoad } from "../shared/loading";
import { Empty } from "../shared/Notice";
import { t } from "./texts";

export function isDead(error: unknown): boolean {
  return error instanceof ApiError && [403, 404, 422].includes(error.status);
}

/** It looks the same whether the document is gone or is somebody else's. One that is still there is offered. */
export function DeadLink({ document }: { document: string }) {
  const params = { path: { document } };
  const present = useLoad(
    (signal) => answer(api.GET("/v1/documents/{document}/overview", { params, signal })),
    [document],
  );
  return (
    <Empty title={t.deadLink}>
      <h1 class="unseen">{t.source}</h1>
      <p>{t.deadLinkWhy}</p>
      {present.data && <a href={address(["document", document])}>{`${t.toPresent}: ${present.data.document.name}`}</a>}
      <a href={address(["search"])}>{t.toSearch}</a>
    </Empty>
  );
}
