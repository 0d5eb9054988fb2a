import { ChevronLeft, ChevronRight } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { answer, api } from "../shared/api";
import { IconButton } from "../shared/controls";
import { useLoad } from "../shared/loading";
import { errorText } from "../shared/Notice";
import { useShortcut } from "../shared/shortcut";
import { useDraft } from "../shared/typing";
import { citeOf, type Overview } from "./reading";
import { t } from "./texts";

const MOST_FOUND = 1000;

interface FindProps {
  overview: Overview;
  sought: string;
  /** The page that is being read, from which on it looks first. */
  page?: number;
  onSeek: (sought: string) => void;
  onPick: (at: string) => void;
  /** Whether it takes Ctrl+F, since the browser can only find what is drawn. */
  hasShortcut?: boolean;
}

/** The server looks, so no page needs loading, and scans are searched too. */
export function Find({ overview: { document, release }, sought, page = 0, onSeek, onPick, hasShortcut }: FindProps) {
  const input = useRef<HTMLInputElement>(null);
  const [draft, setDraft] = useDraft(sought);
  const [index, setIndex] = useState(-1);
  const isTyped = useRef(false); // rather than read from an address, which names its own place
  const phrase = /[a-z]$/i.test(sought) ? `${sought}*` : sought;
  const body = { phrase, documents: [document.id], release, limit: MOST_FOUND };
  const found = useLoad(sought ? (signal) => answer(api.POST("/v1/find", { body, signal })) : null, [body]);
  const occurrences = found.data?.occurrences ?? [];

  function step(to: number) {
    const wrapped = (to + occurrences.length) % occurrences.length;
    const url = occurrences[wrapped]?.url;
    if (!url) return;
    setIndex(wrapped);
    onPick(citeOf(url).at as string);
  }

  function type(text: string) {
    setDraft(text);
    if (!text) onSeek("");
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.isComposing) return;
    if (draft.trim() === sought) return step(event.shiftKey ? Math.max(index, 0) - 1 : index + 1);
    isTyped.current = true;
    setIndex(-1);
    onSeek(draft.trim());
  }

  useEffect(() => {
    if (!found.data || !isTyped.current) return;
    isTyped.current = false;
    step(
      Math.max(
        occurrences.findIndex((one) => (one.page ?? 0) >= page),
        0,
      ),
    );
  }, [found.data]);

  useShortcut(input, ({ key, ctrlKey, metaKey }) => Boolean(hasShortcut) && key === "f" && (ctrlKey || metaKey));

  const total = found.data?.total;
  return (
    <div class="find">
      <input
        ref={input}
        type="search"
        maxLength={400}
        aria-label={t.find}
        placeholder={t.findShort}
        value={draft}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <span
        class="quiet small"
        aria-live="polite"
        title={(total ?? 0) > MOST_FOUND ? t.firstOnly(MOST_FOUND) : undefined}
      >
        {found.error
          ? errorText(found.error)
          : total === 0
            ? t.notFound
            : total && `${index < 0 ? "–" : index + 1} / ${total}`}
      </span>
      {occurrences.length > 0 && (
        <>
          <IconButton icon={ChevronLeft} label={t.previousFound} onClick={() => step(Math.max(index, 0) - 1)} />
          <IconButton icon={ChevronRight} label={t.nextFound} onClick={() => step(index + 1)} />
        </>
      )}
    </div>
  );
}
