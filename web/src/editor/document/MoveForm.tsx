import { useState } from "preact/hooks";
import { Form } from "../../shared/controls";
import { Await, Notice } from "../../shared/Notice";
import { Audience, CollectionChoice, useDestinations } from "../Collections";
import { collectionsText } from "../outcomes";
import { SaveBar, type Saving, useSetting } from "./saving";
import { t } from "./texts";

interface MoveFormProps extends Saving {
  document: string;
  collections: string[];
  revision?: string | null;
}

export function MoveForm({ document, collections, revision, ...saving }: MoveFormProps) {
  const destinations = useDestinations();
  const [chosen = collections, setChosen] = useState<string[]>();
  const setting = useSetting(document, revision, saving);
  const losing = collections.filter((name) => !chosen.includes(name));
  const isSame = !losing.length && chosen.length === collections.length;
  return (
    <Await loaded={destinations}>
      {(known) => (
        <Form class="stack" onSubmit={() => setting.run({ collection: chosen })}>
          <p>{t.nowIn(collectionsText(collections))}</p>
          <CollectionChoice destinations={known} chosen={chosen} onChange={setChosen} />
          {chosen.length ? <Audience destinations={known} collections={chosen} /> : <Notice>{t.chooseOne}</Notice>}
          {chosen.length > 0 && losing.length > 0 && <Notice tone="warn">{t.loses(collectionsText(losing))}</Notice>}
          <SaveBar label={t.move} state={setting} disabled={!chosen.length || isSame} onCancel={saving.onDone} />
        </Form>
      )}
    </Await>
  );
}
