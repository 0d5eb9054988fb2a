import { useEffect, useRef, useState } from "preact/hooks";
import { answer, api } from "../../shared/api";
import { Dialog, Form } from "../../shared/controls";
import { findingText } from "../../shared/findings";
import { dateTime, dotted, person, place } from "../../shared/format";
import { useAction } from "../../shared/loading";
import { Failure } from "../../shared/Notice";
import { useDraft } from "../drafts";
import { Reason } from "../Reason";
import { t as common } from "../texts";
import { afterDecision, type Finding, type ReviewFile } from "./file";
import { reveal } from "./scrolling";
import { t } from "./texts";

interface FindingsProps {
  file: ReviewFile;
  findings: Finding[];
  current?: Finding;
  onShow: (finding: Finding) => void;
}

export function Findings({ file, findings, current, onShow }: FindingsProps) {
  const [acceptsAll, setAcceptsAll] = useState(false);
  const list = useRef<HTMLUListElement>(null);
  const open = findings.filter(({ accepted }) => !accepted);
  useEffect(() => {
    const shown = list.current?.querySelector(".current");
    if (list.current && shown) reveal(shown, list.current);
  }, [current?.id]);

  function goOnFrom(accepted: Finding) {
    const next = open[open.indexOf(accepted) + 1] ?? open.find((other) => other !== accepted) ?? accepted;
    onShow(next);
    list.current?.querySelector<HTMLElement>(`[data-finding=${next.id}]`)?.focus();
  }

  return (
    <section class="findings" aria-label={t.findings}>
      <div class="tools">
        <h2 class="grow">{t.findings}</h2>
        {file.may_change && open.length > 1 && (
          <button type="button" class="plain" onClick={() => setAcceptsAll(true)}>
            {t.acceptAll(open.length)}
          </button>
        )}
      </div>
      {!findings.length && <p class="quiet">{t.noFindings}</p>}
      <ul ref={list}>
        {findings.map((finding) => (
          <li key={finding.id} class={finding === current ? "current" : undefined}>
            <FindingButton finding={finding} isCurrent={finding === current} onClick={() => onShow(finding)} />
            {finding === current && file.may_change && !finding.accepted && (
              <AcceptForm file={file} findings={[finding]} onAccepted={() => goOnFrom(finding)} />
            )}
          </li>
        ))}
      </ul>
      {acceptsAll && (
        <Dialog title={t.acceptAll(open.length)} onClose={() => setAcceptsAll(false)}>
          <div class="stack">
            <p>{t.acceptAllWhy}</p>
            <AcceptForm file={file} findings={open} onAccepted={() => setAcceptsAll(false)} />
          </div>
        </Dialog>
      )}
    </section>
  );
}

function FindingButton({ finding, isCurrent, onClick }: { finding: Finding; isCurrent: boolean; onClick: () => void }) {
  const { id, accepted, severity, page, message } = finding;
  const tone = accepted ? "good" : severity === "hold" ? "bad" : "warn";
  return (
    <button type="button" class="finding" data-finding={id} aria-current={isCurrent} onClick={onClick}>
      <span class="row">
        <span class={`badge ${tone}`}>{accepted ? t.accepted : t.severities[severity]}</span>
        <span class="quiet small">{place({ page })}</span>
      </span>
      <span>{findingText(finding, message)}</span>
      {accepted && (
        <span class="quiet small">
          {dotted(t.acceptedBy(person(accepted.by), dateTime(accepted.at)), accepted.reason)}
        </span>
      )}
    </button>
  );
}

function AcceptForm({ file, findings, onAccepted }: { file: ReviewFile; findings: Finding[]; onAccepted: () => void }) {
  const ids = findings.map(({ id }) => id);
  const [reason = "", setReason] = useDraft<string>(`acceptance ${file.document} ${ids.length > 1 ? "all" : ids[0]}`);
  const accepting = useAction(async () => {
    const body = { document: file.document, expected_parse: file.parse, findings: ids, reason };
    const outcome = await answer(api.POST("/v1/review/accept", { body }));
    setReason(undefined);
    onAccepted();
    afterDecision(outcome);
  });
  return (
    <Form class="accept" onSubmit={accepting.run}>
      <Reason value={reason} usual={common.reasonsToAccept} onInput={setReason} />
      <button type="submit" aria-busy={accepting.busy}>
        {t.accept}
      </button>
      <Failure error={accepting.error} />
    </Form>
  );
}
