import { answer, api, type Schemas } from "../../shared/api";
import { Dialog } from "../../shared/controls";
import { dateTime, dotted, factName, person, place } from "../../shared/format";
import { baseChanged, useAction, useLoad } from "../../shared/loading";
import { Await, Failure, Notice } from "../../shared/Notice";
import { toast } from "../../shared/toast";
import { collectionsText } from "../outcomes";
import { t as common } from "../texts";
import { t } from "./texts";

/** Without a release, a rollback. */
export interface Switch {
  release?: string;
}

type Preview = Schemas["Rehearsal"] & { diff: Schemas["Diff"] };

const MOST_NAMED = 200;
const MOST_QUOTED = 80; // characters

/** Shows what a switch will undo, and makes it only if the base is still as it was shown. */
export function SwitchDialog({ release, onClose }: Switch & { onClose: () => void }) {
  const preview = useLoad((signal) => previewOf(release, signal), [release]);
  const switching = useAction(async ({ active }: Preview) => {
    try {
      const outcome = await switchTo(release, active);
      toast(t.isActive(outcome.release ?? ""));
      onClose();
    } finally {
      baseChanged(); // after a conflict too, so that the preview is of what the switch would do now
    }
  });
  const target = release ?? preview.data?.release ?? "…";
  const action = release ? t.activateOne(target) : t.rollBackTo(target);
  return (
    <Dialog title={t.ask(action)} onClose={onClose}>
      <div class="stack">
        <Failure error={switching.error} />
        <Await loaded={preview}>{(data) => <Effects {...data} />}</Await>
        <div class="row end">
          <button type="button" onClick={onClose}>
            {common.cancel}
          </button>
          <button
            type="button"
            class="danger"
            aria-busy={switching.busy}
            disabled={!preview.data || preview.loading}
            onClick={() => preview.data && switching.run(preview.data)}
          >
            {action}
          </button>
        </div>
      </div>
    </Dialog>
  );
}

async function previewOf(release: string | undefined, signal: AbortSignal): Promise<Preview> {
  const rehearsal = await answer(api.POST("/v1/releases/rehearse", { params: { query: { release } }, signal }));
  const path = { before: rehearsal.active ?? rehearsal.release, after: rehearsal.release };
  const diff = await answer(api.GET("/v1/releases/{before}/diff/{after}", { params: { path }, signal }));
  return { ...rehearsal, diff };
}

function switchTo(release: string | undefined, active: string | null) {
  const query = { expected_release: active };
  return release
    ? answer(api.POST("/v1/releases/{release}/activate", { params: { path: { release }, query } }))
    : answer(api.POST("/v1/releases/rollback", { params: { query } }));
}

function Effects({ diff, access, held_again, undone }: Preview) {
  const corrections = diff.changed.flatMap(({ before: { id, name } }) =>
    (undone[id] ?? []).map((made): Item => [name, [correctionText(made)]]),
  );
  const changed = diff.changed.map(
    (one): Item => [one.before.name, differences(one, diff.after, one.before.id in undone)],
  );
  const groups: [string, Item[]][] = [
    [t.takesOut, diff.removed.map(({ name }) => [name])],
    [t.bringsIn, diff.added.map(({ name }) => [name])],
    [t.changes, changed.filter(([, how]) => how?.length)],
    [t.undoes, corrections],
    [t.heldAgain, held_again.map((name) => [name])],
    [
      t.access,
      access.map(({ name, before, after }) => [name, [`${collectionsText(before)} → ${collectionsText(after)}`]]),
    ],
  ];
  const filled = groups.filter(([, items]) => items.length);
  return (
    <>
      <p>{filled.length ? t.effect(diff.before, diff.after) : t.noEffect}</p>
      {filled.map(([title, items]) => (
        <Group key={title} title={title} items={items} />
      ))}
      {access.some(({ after }) => !after.length) && <Notice tone="warn">{t.unread}</Notice>}
      {diff.settings.length > 0 && <Notice>{t.settings}</Notice>}
      <p class="quiet">{t.kept(diff.before)}</p>
    </>
  );
}

type Item = [name: string, how?: string[]];

function Group({ title, items }: { title: string; items: Item[] }) {
  return (
    <section class="effect" aria-label={title}>
      <h3>
        {title} <span class="badge">{items.length}</span>
      </h3>
      <ul tabIndex={0}>
        {items.slice(0, MOST_NAMED).map(([name, how], index) => (
          <li key={index}>
            {name}
            {how?.map((line) => (
              <p key={line} class="quiet small">
                {line}
              </p>
            ))}
          </li>
        ))}
        {items.length > MOST_NAMED && <li class="quiet">{t.unnamed(items.length - MOST_NAMED)}</li>}
      </ul>
    </section>
  );
}

function differences(
  { before, after, what }: Schemas["Difference"],
  release: string,
  losesCorrections: boolean,
): string[] {
  if (what.includes("file")) return [t.toVersion(before.version, after.version)];
  const valueIn = ({ facts }: Schemas["DocumentRef"], key: string) => common.list([facts[key] ?? []].flat()) || t.unset;
  const facts = Object.keys({ ...before.facts, ...after.facts })
    .filter((key) => valueIn(before, key) !== valueIn(after, key))
    .map((key) => `${factName(key)}: ${valueIn(before, key)} → ${valueIn(after, key)}`);
  const unlisted = losesCorrections ? what.filter((aspect) => aspect !== "review") : what;
  return [...unlisted.flatMap((aspect) => t.aspects(release)[aspect] ?? []), ...facts];
}

function correctionText({ page, old, new: text, review }: Schemas["Correction"]): string {
  const shortened = (words: string) =>
    words.length > MOST_QUOTED ? `${words.slice(0, MOST_QUOTED)}…` : words || common.nothing;
  return dotted(
    place({ page }),
    `${shortened(text)} → ${shortened(old)}`,
    common.corrected(person(review.by), dateTime(review.at)),
  );
}
