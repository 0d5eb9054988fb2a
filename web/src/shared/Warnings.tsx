import { answer, api } from "./api";
import { findingText } from "./findings";
import { useLoad } from "./loading";
import { Notice } from "./Notice";
import { withoutCommands } from "./wording";

/** An answer's warnings, in the reader's language once the server has told their kinds. None is ever held back. */
export function Warnings({ warnings }: { warnings: string[] }) {
  const body = { warnings };
  const kinds = useLoad(warnings.length ? (signal) => answer(api.POST("/v1/warnings", { body, signal })) : null, [
    body,
  ]);
  return warnings.map((warning, index) => {
    const problem = kinds.data?.[index];
    return (
      <Notice key={warning} tone="warn">
        <p class="detail">{problem ? findingText(problem, warning) : withoutCommands(warning)}</p>
      </Notice>
    );
  });
}
