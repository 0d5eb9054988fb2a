import "./review.css";
import { address, type Route } from "../../shared/address";
import { ApiError, answer, api } from "../../shared/api";
import { useLoad } from "../../shared/loading";
import { Await, Empty } from "../../shared/Notice";
import { FileReview } from "./FileReview";
import { Queue } from "./Queue";
import { t } from "./texts";

export function ReviewScreen({ parts: [document], query }: Route) {
  return document ? <OneFile document={document} query={query} /> : <Queue name={query.get("name") ?? ""} />;
}

function OneFile({ document, query }: { document: string; query: URLSearchParams }) {
  const file = useLoad(
    (signal) => answer(api.GET("/v1/review/document", { params: { query: { document } }, signal })),
    [document],
  );
  if (file.error instanceof ApiError && file.error.status === 404) {
    return (
      <Empty title={t.gone}>
        <h1 class="unseen">{t.title}</h1>
        <p>{t.goneWhy}</p>
        <a href={address(["review"])}>{t.back}</a>
      </Empty>
    );
  }
  return <Await loaded={file}>{(data) => <FileReview key={data.parse} file={data} query={query} />}</Await>;
}
