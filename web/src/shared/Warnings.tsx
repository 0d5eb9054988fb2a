import { Notice, ServerDetail } from "./Notice";

export function Warnings({ warnings }: { warnings: string[] }) {
  return warnings.map((warning) => (
    <Notice key={warning} tone="warn">
      <ServerDetail message={warning} />
    </Notice>
  ));
}
