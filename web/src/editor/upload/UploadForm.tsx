import { X } from "lucide-preact";
import { answer, api, type Schemas } from "../../shared/api";
import { Form, IconButton } from "../../shared/controls";
import { useLoad } from "../../shared/loading";
import { Failure, Notice } from "../../shared/Notice";
import { problemText } from "../../shared/problems";
import { useToken } from "../../shared/session";
import { useStore } from "../../shared/store";
import { Audience, CollectionChoice, type Destinations } from "../Collections";
import { useDraft } from "../drafts";
import { collectionsText } from "../outcomes";
import { DropZone, whyRefused } from "./DropZone";
import { chosenFiles, refuse, send } from "./outbox";
import { t } from "./texts";

type Plan = Schemas["PlannedUpload"];

interface Chosen {
  file: File;
  plan?: Plan;
  fault?: string;
}

/** Before anything is sent, it says what each file will replace and who will read it. */
export function UploadForm({ destinations }: { destinations: Destinations }) {
  const files = useStore(chosenFiles);
  const [collections = [], setCollections] = useDraft<string[]>(`collections of ${useToken().name}`);
  const body = { names: files.map(({ name }) => name), collections };
  const plans = useLoad(files.length ? (signal) => answer(api.POST("/v1/uploads/plan", { body, signal })) : null, [
    body,
  ]);

  const chosen = files.map((file, index): Chosen => {
    const plan = plans.data?.[index];
    const hasNamesake = files.some((other) => other !== file && other.name === file.name);
    const planned = plan?.problem ? problemText(plan.problem) : undefined;
    return { file, plan, fault: whyRefused(file, destinations) ?? (hasNamesake ? t.sameName : planned) };
  });
  const sound = chosen.filter(({ fault }) => !fault);

  function add(more: File[]) {
    const isSame = (a: File, b: File) => a.name === b.name && a.size === b.size && a.lastModified === b.lastModified;
    chosenFiles.set([...files, ...more.filter((file) => !files.some((other) => isSame(file, other)))]);
  }

  function submit() {
    for (const { file, fault } of chosen) {
      if (fault) refuse({ name: file.name, why: fault });
      else send(file, { collections });
    }
    chosenFiles.set([]);
  }

  return (
    <Form class="card upload-form" onSubmit={submit}>
      <div class="stack">
        <DropZone destinations={destinations} onFiles={add} />
        {files.length > 0 && (
          <ul class="lines" aria-label={t.chosen}>
            {chosen.map((one, index) => (
              <ChosenFile key={index} {...one} onLeaveOut={() => chosenFiles.set(files.toSpliced(index, 1))} />
            ))}
          </ul>
        )}
      </div>
      <div class="stack">
        <CollectionChoice destinations={destinations} chosen={collections} onChange={setCollections} />
        {!collections.length && <p class="quiet small">{t.noneChosen(collectionsText(destinations.default))}</p>}
        <Readers destinations={destinations} named={collections} chosen={sound} />
        <Failure error={plans.error} retry={plans.reload} />
        <button type="submit" class="primary" disabled={!sound.length || !plans.data}>
          {t.send(sound.length)}
        </button>
      </div>
    </Form>
  );
}

function Readers({ destinations, named, chosen }: { destinations: Destinations; named: string[]; chosen: Chosen[] }) {
  const planned = chosen.flatMap(({ plan }) => (plan?.collections ? [plan.collections] : []));
  if (new Set(planned.map(String)).size > 1) return <Notice>{t.differentReaders}</Notice>;
  return (
    <Audience destinations={destinations} collections={planned[0] ?? (named.length ? named : destinations.default)} />
  );
}

function ChosenFile({ file, plan, fault, onLeaveOut }: Chosen & { onLeaveOut: () => void }) {
  return (
    <li class="file-to-send">
      <div class="grow">
        <p>
          {file.name} <span class="quiet small">{sizeText(file.size)}</span>
        </p>
        {fault ? <p class="small fault">{fault}</p> : plan && <Effect plan={plan} />}
      </div>
      <IconButton icon={X} label={t.leaveOut(file.name)} onClick={onLeaveOut} />
    </li>
  );
}

function Effect({ plan: { replaces, replaces_waiting, collections = [], collections_before = [] } }: { plan: Plan }) {
  const [before, after] = [collectionsText(collections_before), collectionsText(collections)];
  if (!replaces && !replaces_waiting) return <p class="small quiet">{t.isNew(after)}</p>;
  return (
    <div class="small caution">
      {replaces && <p>{t.replaces(replaces.version, before)}</p>}
      {replaces && before !== after && <p>{t.moves(before, after)}</p>}
      {replaces_waiting && <p>{t.replacesWaiting}</p>}
    </div>
  );
}

function sizeText(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 2 ** 10)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`;
}
