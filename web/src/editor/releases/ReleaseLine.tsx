import { useState } from "preact/hooks";
import { address } from "../../shared/address";
import { answer, api, type Schemas } from "../../shared/api";
import { dateTime, dotted, person } from "../../shared/format";
import { useLoad } from "../../shared/loading";
import { Failure } from "../../shared/Notice";
import { useToken } from "../../shared/session";
import { t as common } from "../texts";
import { t } from "./texts";

type Release = Schemas["ReleaseChanges"];
type ChangedFile = Schemas["ChangedFile"];

const FIRST_SHOWN = 5;
const MOST_SHOWN = 1000;
const TONES: Record<string, string> = { added: "good", removed: "bad", file: "info", collections: "warn" };

export function ReleaseLine({ release, onActivate }: { release: Release; onActivate?: () => void }) {
  const { name, parent, active, author, created_at } = release;
  const followsItsParent = !parent || Number(parent.slice(1)) + 1 === Number(name.slice(1));
  return (
    <li class="release" aria-current={active}>
      <div>
        <h2>
          {name} {active && <span class="badge info">{t.active}</span>}
        </h2>
        <p>{author && person(author)}</p>
        <p class="quiet small">{dotted(dateTime(created_at), !followsItsParent && t.madeFrom(parent))}</p>
      </div>
      <Files release={release} />
      {onActivate && !active && (
        <button type="button" class="plain" aria-label={t.activateOne(name)} onClick={onActivate}>
          {t.activate}
        </button>
      )}
    </li>
  );
}

function Files({ release }: { release: Release }) {
  const [showsAll, setShowsAll] = useState(false);
  const isLimited = Boolean(useToken().collections);
  const { name, parent, files, file_count: count } = release;
  const all = useLoad(showsAll && count > files.length ? (signal) => allFiles(release, signal) : null, [name]);
  const shown = (all.data ?? files).slice(0, showsAll ? MOST_SHOWN : FIRST_SHOWN);
  if (!count) return <p class="quiet">{isLimited ? t.noOwnFiles : t.noFiles}</p>;
  return (
    <div class="files">
      {shown.map((file) => (
        <FileLine key={file.document} file={file} release={file.what.includes("removed") ? parent : name} />
      ))}
      <Failure error={all.error} retry={all.reload} />
      {count > shown.length && !showsAll && (
        <button type="button" class="plain" onClick={() => setShowsAll(true)}>
          {t.showAll(count)}
        </button>
      )}
      {count > shown.length && showsAll && (
        <p class="quiet" aria-busy={all.loading}>
          {t.unnamed(count - shown.length)}
        </p>
      )}
    </div>
  );
}

function FileLine({ file: { document, name, version, what }, release }: { file: ChangedFile; release: string | null }) {
  // New bytes bring their own facts.
  const aspects = what.includes("file") ? what.filter((aspect) => aspect !== "facts") : what;
  return (
    <div>
      {aspects.map((aspect) => (
        <span key={aspect} class={`badge ${TONES[aspect] ?? ""}`}>
          {t.what[aspect] ?? aspect}
        </span>
      ))}
      <a href={address(["document", document], { release })}>{name}</a>{" "}
      {version > 1 && <span class="quiet small">{common.version(version)}</span>}
    </div>
  );
}

async function allFiles({ name, parent }: Release, signal: AbortSignal): Promise<ChangedFile[]> {
  const changed =
    (what: string[]) =>
    ({ id, name, version }: Schemas["DocumentRef"]) => ({ document: id, name, version, what });
  if (!parent) {
    const { documents } = await answer(api.GET("/v1/documents", { params: { query: { release: name } }, signal }));
    return documents.map(changed(["added"]));
  }
  const path = { before: parent, after: name };
  const diff = await answer(api.GET("/v1/releases/{before}/diff/{after}", { params: { path }, signal }));
  const files = [
    ...diff.added.map(changed(["added"])),
    ...diff.removed.map(changed(["removed"])),
    ...diff.changed.map(({ after, what }) => changed(what)(after)),
  ];
  return files.toSorted((a, b) => a.name.localeCompare(b.name));
}
