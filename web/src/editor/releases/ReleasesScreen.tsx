import "./releases.css";
import { Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { address, changedAddress, type Route } from "../../shared/address";
import { answer, api } from "../../shared/api";
import { useLoad } from "../../shared/loading";
import { Await, Empty } from "../../shared/Notice";
import { may, useToken } from "../../shared/session";
import { ReleaseLine } from "./ReleaseLine";
import { type Switch, SwitchDialog } from "./SwitchDialog";
import { t } from "./texts";

const PER_PAGE = 30;

export function ReleasesScreen({ query }: Route) {
  const token = useToken();
  const maySwitch = may(token, "admin") && !token.collections;
  const [asked, setAsked] = useState<Switch>();
  const offset = Math.max(Number(query.get("offset")) || 0, 0);
  const history = useLoad(
    (signal) => answer(api.GET("/v1/history", { params: { query: { offset, limit: PER_PAGE } }, signal })),
    [offset],
  );
  const before = history.data?.rollback_to;
  return (
    <div class="screen releases">
      <div class="row">
        <div class="grow">
          <h1>{t.title}</h1>
          <p class="quiet">{t.why}</p>
        </div>
        {maySwitch && before && (
          <button type="button" onClick={() => setAsked({})}>
            <Undo2 /> {t.rollBackTo(before)}
          </button>
        )}
      </div>
      <Await loaded={history}>
        {({ releases, active, next_offset }) =>
          active ? (
            <>
              <ol class="lines card">
                {releases.map((release) => (
                  <ReleaseLine
                    key={release.name}
                    release={release}
                    onActivate={maySwitch ? () => setAsked({ release: release.name }) : undefined}
                  />
                ))}
              </ol>
              <div class="row end">
                {offset > 0 && (
                  <a class="button" href={changedAddress({ offset: Math.max(offset - PER_PAGE, 0) || null })}>
                    {t.newer}
                  </a>
                )}
                {next_offset && (
                  <a class="button" href={changedAddress({ offset: next_offset })}>
                    {t.older}
                  </a>
                )}
              </div>
            </>
          ) : (
            <Empty title={t.none}>
              <p>{t.noneWhy}</p>
              <a href={address(["upload"])}>{t.toUpload}</a>
            </Empty>
          )
        }
      </Await>
      {asked && <SwitchDialog {...asked} onClose={() => setAsked(undefined)} />}
    </div>
  );
}
