import { useState } from "preact/hooks";
import { address } from "../../shared/address";
import type { Schemas } from "../../shared/api";
import { dateTime, dotted, person } from "../../shared/format";
import { Await, Notice } from "../../shared/Notice";
import { useStore } from "../../shared/store";
import { Audience, type Destinations, useDestinations } from "../Collections";
import { t as common } from "../texts";
import { Activity } from "../upload/Activity";
import { DropZone, whyRefused } from "../upload/DropZone";
import { ownJobs, useJobs } from "../upload/jobs";
import { outbox, refusals, send } from "../upload/outbox";
import { t } from "./texts";

type Known = Schemas["Versions"];

export function Versions({ known }: { known: Known }) {
  return (
    <>
      {known.waiting && (
        <Notice tone="warn">
          <p>
            {t.waits} {known.may_change && <a href={address(["review", known.waiting])}>{t.review}</a>}
          </p>
        </Notice>
      )}
      <ol class="lines versions">
        {known.versions.map((version) => (
          <VersionLine key={version.version} document={known.document} {...version} />
        ))}
      </ol>
      {known.may_change && <NextVersion known={known} />}
    </>
  );
}

function VersionLine({
  document,
  version,
  release,
  author,
  created_at,
  pages,
}: Schemas["Version"] & Pick<Known, "document">) {
  const isPresent = version === document.version;
  const pinned = `${document.id}@v${version}`;
  const [before, after] = version < document.version ? [pinned, document.id] : [document.id, pinned];
  return (
    <li class="row">
      <div class="grow">
        <a href={address(["document", document.id], { release: !isPresent && release })}>{common.version(version)}</a>{" "}
        {isPresent && <span class="badge info">{t.present}</span>}
        <p class="quiet small">{dotted(author && person(author), dateTime(created_at), pages && t.pages(pages))}</p>
      </div>
      {!isPresent && <a href={address(["compare"], { before, after })}>{t.compare}</a>}
    </li>
  );
}

function NextVersion({ known }: { known: Known }) {
  const { id, version } = known.document;
  const destinations = useDestinations();
  const sending = useStore(outbox).filter(({ versionOf }) => versionOf?.id === id);
  const refused = useStore(refusals).filter(({ versionOf }) => versionOf === id);
  const sent = useJobs().list?.filter((job) => ownJobs.get(job.id) === id) ?? [];
  return (
    <section class="stack" aria-label={t.next}>
      <div>
        <h3>{t.next}</h3>
        <p class="quiet small">{t.nextWhy(version)}</p>
      </div>
      <Await loaded={destinations}>{(where) => <FileChoice known={known} destinations={where} />}</Await>
      <Activity sending={sending} refused={refused} jobs={sent.slice(0, 1)} />
    </section>
  );
}

function FileChoice({ known: { document, collections }, destinations }: { known: Known; destinations: Destinations }) {
  const [files, setFiles] = useState<File[]>([]);
  const [file] = files;
  const fault = files.length > 1 ? t.onlyOne : file && whyRefused(file, destinations);

  function submit(chosen: File) {
    send(chosen, { collections: [], versionOf: document });
    setFiles([]);
  }

  return (
    <>
      <DropZone destinations={destinations} single onFiles={setFiles} />
      {fault && <Notice tone="bad">{fault}</Notice>}
      {file && !fault && (
        <>
          <Audience destinations={destinations} collections={collections} />
          <button type="button" class="primary" onClick={() => submit(file)}>
            {t.send(file.name)}
          </button>
        </>
      )}
    </>
  );
}
