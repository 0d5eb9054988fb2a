import { address, go } from "../../shared/address";
import { Await, Empty } from "../../shared/Notice";
import { useDestinations } from "../Collections";
import { DropZone } from "./DropZone";
import { chosenFiles } from "./outbox";
import { t } from "./texts";

/** The first screen of an empty base. */
export function FirstUpload() {
  const destinations = useDestinations();

  function onFiles(files: File[]) {
    chosenFiles.set(files);
    go(address(["upload"]));
  }

  return (
    <Empty title={t.first}>
      <p>{t.firstWhy}</p>
      <Await loaded={destinations}>{(known) => <DropZone destinations={known} onFiles={onFiles} />}</Await>
    </Empty>
  );
}
