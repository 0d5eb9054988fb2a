import { Link } from "lucide-preact";
import { useState } from "preact/hooks";
import { Dialog } from "./controls";
import { t } from "./texts";
import { toast } from "./toast";

/** A link that is copied when it is clicked. Where a page may not copy, as over plain HTTP, it is shown for that. */
export function CopyLink({ url, label }: { url: string; label: string }) {
  const [shown, setShown] = useState(false);

  async function copy(event: MouseEvent) {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    try {
      await navigator.clipboard.writeText(url);
      toast(t.copied);
    } catch {
      setShown(true);
    }
  }

  return (
    <>
      <a class="button plain" href={url} onClick={copy}>
        <Link />
        {label}
      </a>
      {shown && (
        <Dialog title={t.copyThis} onClose={() => setShown(false)}>
          <div class="stack">
            <input readOnly aria-label={t.copyThis} value={url} onFocus={(event) => event.currentTarget.select()} />
          </div>
        </Dialog>
      )}
    </>
  );
}
