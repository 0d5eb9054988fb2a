import { useEffect, useRef, useState } from "preact/hooks";
import { answer, api, type Schemas } from "../shared/api";
import { Field, Form } from "../shared/controls";
import { dateTime, dotted, person } from "../shared/format";
import { useAction } from "../shared/loading";
import { Failure, Notice } from "../shared/Notice";
import { useDraft } from "./drafts";
import { isConflict } from "./outcomes";
import { Reason } from "./Reason";
import type { Picked } from "./slots";
import { t } from "./texts";

type Correction = Schemas["Correction"];
type Spot = Pick<Correction, "target" | "row" | "column">;

interface CorrectionFormProps {
  /** The document, and what the editor has seen of it. */
  of: Pick<Schemas["NewText"], "document" | "expected_version" | "expected_parse">;
  picked: Picked;
  onSaved: (outcome: Schemas["Reviewed"]) => void;
  onCancel: () => void;
}

interface Draft {
  /** What stood there when the typing began. */
  over: string;
  text: string;
  reason: string;
}

export function spotKey({ target, row, column }: Spot): string {
  return row ? `${target}r${row}c${column}` : target;
}

export function correctionTitle({ row, column }: Spot): string {
  return row && column ? t.correctCell(row, column) : t.correctText;
}

/** Give it the spot's key as its `key`. */
export function CorrectionForm({ of, picked, onSaved, onCancel }: CorrectionFormProps) {
  const [kept, setDraft] = useDraft<Draft>(`correction ${of.document} ${spotKey(picked)}`);
  const [newer, setNewer] = useState<Pick<Picked, "text" | "corrections">>();
  const standing = newer ?? picked;
  const draft = kept ?? { over: standing.text, text: standing.text, reason: "" };
  const isOvertaken = draft.over !== standing.text;

  const saving = useAction(async () => {
    const { target, row, column } = picked;
    const body = { ...of, target, row, column, text: draft.text, reason: draft.reason, expected_text: standing.text };
    try {
      const outcome = await answer(api.POST("/v1/review/correct", { body }));
      setDraft(undefined);
      onSaved(outcome);
    } catch (error) {
      if (!isConflict(error) || error.kind !== "text-changed") throw error;
      setNewer({ text: String(error.values?.text), corrections: await correctionsAt(of.document, picked) });
    }
  });

  function cancel() {
    setDraft(undefined);
    onCancel();
  }

  return (
    <Form class="stack correction" onSubmit={saving.run}>
      {isOvertaken ? (
        <Notice tone="bad">
          <p>{t.changedMeanwhile}</p>
          <p class="standing">{standing.text || t.nothing}</p>
        </Notice>
      ) : (
        kept && <p class="standing small quiet">{t.readAs(standing.text || t.nothing)}</p>
      )}
      <CorrectionList corrections={standing.corrections} />
      <div class={picked.row ? "pair" : "stack"}>
        <RightText text={draft.text} isCell={Boolean(picked.row)} onInput={(text) => setDraft({ ...draft, text })} />
        <Reason value={draft.reason} usual={t.reasonsToCorrect} onInput={(reason) => setDraft({ ...draft, reason })} />
      </div>
      <Failure error={saving.error} />
      <div class="row end">
        <button type="button" onClick={cancel}>
          {t.cancel}
        </button>
        <button type="submit" class="primary" aria-busy={saving.busy} disabled={draft.text === standing.text}>
          {isOvertaken ? t.saveOver : t.save}
        </button>
      </div>
    </Form>
  );
}

async function correctionsAt(document: string, spot: Spot): Promise<Correction[]> {
  const { corrections } = await answer(api.GET("/v1/review/document", { params: { query: { document } } }));
  return corrections.filter((made) => spotKey(made) === spotKey(spot));
}

function RightText({ text, isCell, onInput }: { text: string; isCell: boolean; onInput: (text: string) => void }) {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current?.focus();
    if (isCell) field.current?.select();
  }, [isCell]);

  // As in a spreadsheet, Enter ends a cell, and Shift+Enter breaks its line.
  function onKeyDown(event: KeyboardEvent) {
    const ends = isCell ? !event.shiftKey : event.ctrlKey || event.metaKey;
    if (event.key !== "Enter" || !ends || event.isComposing) return;
    event.preventDefault();
    field.current?.form?.querySelector<HTMLElement>("[type=submit]")?.click();
  }

  return (
    <Field label={t.rightText}>
      <textarea
        ref={field}
        rows={isCell ? 1 : 4}
        value={text}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </Field>
  );
}

function CorrectionList({ corrections }: { corrections: Correction[] }) {
  if (!corrections.length) return null;
  return (
    <ul class="corrections small">
      {corrections.toReversed().map(({ old, new: text, review }, index) => (
        <li key={index}>
          <del>{old || t.nothing}</del> → <ins>{text || t.nothing}</ins>
          <p class="quiet">{dotted(t.corrected(person(review.by), dateTime(review.at)), review.reason)}</p>
        </li>
      ))}
    </ul>
  );
}
