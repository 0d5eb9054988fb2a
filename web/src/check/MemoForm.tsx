import { FileUp } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { address, go } from "../shared/address";
import { answer, api } from "../shared/api";
import { Field, Form } from "../shared/controls";
import { useAction } from "../shared/loading";
import { Failure, Notice, Spinner } from "../shared/Notice";
import { DRAFT, keepMemo, keptMemo, type Memo } from "./memos";
import { t } from "./texts";

const MAX_TEXT = 100_000; // characters, as the server has it

export function MemoForm({ isLost }: { isLost: boolean }) {
  const [memo, setMemo] = useState<Memo>(() => keptMemo(DRAFT) ?? { text: "", about: "", warnings: [] });
  const chooser = useRef<HTMLInputElement>(null);
  const isTooLong = memo.text.length > MAX_TEXT;

  function change(changes: Partial<Memo>): Memo {
    const changed = { ...memo, ...changes };
    setMemo(changed);
    if (changed.text.length <= MAX_TEXT) keepMemo(changed, DRAFT);
    return changed;
  }

  function check(checked: Memo) {
    if (checked.text.trim() && checked.text.length <= MAX_TEXT) go(address(["check"], { memo: keepMemo(checked) }));
  }

  const opening = useAction(async (file?: File) => {
    if (!file) return;
    const form = new FormData();
    form.set("file", file);
    check(change(await answer(api.POST("/v1/memo", { body: { file: file.name }, bodySerializer: () => form }))));
  });

  function onDrop(event: DragEvent) {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    opening.run(event.dataTransfer.files[0]);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the button that opens a file does the same
    <div class="screen memo-form" onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      <div>
        <h1>{t.title}</h1>
        <p class="quiet">{t.how}</p>
      </div>
      {isLost && <Notice>{t.elsewhere}</Notice>}
      <Form class="stack" onSubmit={() => check(memo)}>
        <textarea
          autofocus
          required
          aria-label={t.memo}
          placeholder={t.placeholder}
          value={memo.text}
          onInput={(event) => change({ text: event.currentTarget.value, warnings: [] })}
          onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && check(memo)}
        />
        {isTooLong && <Notice tone="bad">{t.tooLong(MAX_TEXT)}</Notice>}
        <Failure error={opening.error} />
        <div class="row">
          <Field label={t.about}>
            <input
              placeholder={t.anyone}
              value={memo.about}
              onInput={(event) => change({ about: event.currentTarget.value })}
            />
          </Field>
          <span class="grow" />
          <input
            ref={chooser}
            type="file"
            hidden
            onChange={({ currentTarget }) =>
              opening.run(currentTarget.files?.[0]).then(() => (currentTarget.value = ""))
            }
          />
          <button type="button" disabled={opening.busy} onClick={() => chooser.current?.click()}>
            <FileUp />
            {t.file}
          </button>
          <button type="submit" class="primary" disabled={isTooLong}>
            {t.submit}
          </button>
        </div>
      </Form>
      {opening.busy && <Spinner label={t.reading} />}
    </div>
  );
}
