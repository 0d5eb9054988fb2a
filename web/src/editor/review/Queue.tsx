import { address, setQuery, useRoute } from "../../shared/address";
import { answer, api, type Schemas } from "../../shared/api";
import { useLoad } from "../../shared/loading";
import { Await } from "../../shared/Notice";
import { useTitle } from "../../shared/session";
import { t } from "./texts";

function useQueue(query: { name?: string; limit?: number }, anewOn?: string) {
  return useLoad((signal) => answer(api.GET("/v1/review/queue", { params: { query }, signal })), [query, anewOn], {
    keep: true,
  });
}

export function Queue({ name }: { name: string }) {
  useTitle(t.title);
  const queue = useQueue({ name });
  return (
    <div class="screen queue">
      <h1>{t.title}</h1>
      <Await loaded={queue}>
        {({ waiting, published, published_count: count }) => (
          <>
            <section class="stack" aria-label={t.waiting}>
              <div>
                <h2>{t.waiting}</h2>
                <p class="quiet">{waiting.length ? t.waitingWhy : t.noneWaits}</p>
              </div>
              <Files files={waiting} />
            </section>
            <section class="stack" aria-label={t.warned}>
              <div class="row">
                <div class="grow">
                  <h2>{t.warned}</h2>
                  <p class="quiet">{count ? t.warnedWhy : name ? t.noneFits : t.noneWarned}</p>
                </div>
                {(count > 0 || name) && (
                  <input
                    type="search"
                    aria-label={t.findName}
                    placeholder={t.findName}
                    defaultValue={name}
                    onInput={(event) => setQuery({ name: event.currentTarget.value }, { replace: true })}
                  />
                )}
              </div>
              <Files files={published} />
              {count > published.length && <p class="quiet">{t.firstOf(published.length, count)}</p>}
            </section>
          </>
        )}
      </Await>
    </div>
  );
}

function Files({ files }: { files: Schemas["QueuedFile"][] }) {
  if (!files.length) return null;
  return (
    <ul class="lines card">
      {files.map(({ document, name, state, holds, warnings }) => (
        <li key={document} class="row">
          <a class="grow" href={address(["review", document])}>
            {name}
          </a>
          {holds > 0 && <span class="badge bad">{t.holds(holds)}</span>}
          {!holds && state !== "published" && <span class="badge">{t.states[state]}</span>}
          {warnings > 0 && <span class="badge warn">{t.warnings(warnings)}</span>}
        </li>
      ))}
    </ul>
  );
}

/** Beside the tab's name. Others upload too, so it is counted again on each change of screen. */
export function WaitingCount() {
  const held = useQueue({ limit: 0 }, useRoute().screen).data?.waiting.filter(({ state }) => state === "held").length;
  return held ? (
    <span class="badge warn">
      {held}
      <span class="unseen"> {t.states.held}</span>
    </span>
  ) : null;
}
