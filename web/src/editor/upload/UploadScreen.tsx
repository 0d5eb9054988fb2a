import { useState } from "preact/hooks";
import { Await, Failure, Spinner } from "../../shared/Notice";
import { useStore } from "../../shared/store";
import { useDestinations } from "../Collections";
import { Activity } from "./Activity";
import { jobs, ownRunning, refresh, useJobs } from "./jobs";
import { outbox, refusals } from "./outbox";
import { t } from "./texts";
import { UploadForm } from "./UploadForm";

const FIRST_SHOWN = 30;

export function UploadScreen() {
  const destinations = useDestinations();
  return (
    <div class="screen upload">
      <h1>{t.title}</h1>
      <Await loaded={destinations}>{(known) => <UploadForm destinations={known} />}</Await>
      <Recent />
    </div>
  );
}

function Recent() {
  const [{ list, error }, sending, refused] = [useJobs(), useStore(outbox), useStore(refusals)];
  const [showsAll, setShowsAll] = useState(false);
  const isEmpty = list?.length === 0 && !sending.length && !refused.length;
  return (
    <section class="stack" aria-label={t.recent}>
      <h2>{t.recent}</h2>
      <Failure error={error} retry={refresh} />
      <Activity sending={sending} refused={refused} jobs={list?.slice(0, showsAll ? undefined : FIRST_SHOWN) ?? []} />
      {!list && !error && <Spinner />}
      {isEmpty && <p class="quiet">{t.nothingYet}</p>}
      {list && list.length > FIRST_SHOWN && !showsAll && (
        <button type="button" onClick={() => setShowsAll(true)}>
          {t.showAll(list.length)}
        </button>
      )}
    </section>
  );
}

/** Beside the tab's name, so that a refusal is noticed from any screen. */
export function SendingCount() {
  const busy = useStore(outbox).length + ownRunning(useStore(jobs).list).length;
  const refused = useStore(refusals).length;
  return (
    <>
      {busy > 0 && (
        <span class="badge info">
          {busy}
          <span class="unseen"> {t.underWay}</span>
        </span>
      )}
      {refused > 0 && (
        <span class="badge bad">
          {refused}
          <span class="unseen"> {t.refusedCount}</span>
        </span>
      )}
    </>
  );
}
