// PDF.js, which is loaded when the first page is shown, and fetches only the parts of a file that it needs.

import * as pdfjs from "pdfjs-dist/legacy/build/pdf.mjs";
import workerUrl from "pdfjs-dist/legacy/build/pdf.worker.min.mjs?url";
import { ROOT, refusal } from "../shared/api";

const RANGE = 1 << 16; // bytes
const FILES_KEPT = 4;
const MAX_PIXELS = 1 << 24; // of a canvas, which is all that Safari allows
const RESOURCES = `${ROOT}assets/pdfjs-${pdfjs.version}`;

pdfjs.GlobalWorkerOptions.workerSrc = workerUrl;
const worker = pdfjs.PDFWorker.create({ verbosity: pdfjs.VerbosityLevel.ERRORS });

/** `key` names the bytes, which one url after another may give. */
export interface PdfFile {
  key: string;
  url: string;
}

async function fetchRange(url: string, begin: number, end: number) {
  const response = await fetch(url, { headers: { Range: `bytes=${begin}-${end - 1}` } });
  if (!response.ok) throw refusal(response.status, await response.json().catch(() => null));
  const bytes = new Uint8Array(await response.arrayBuffer());
  if (response.status !== 206) return { bytes: bytes.slice(begin, end), size: bytes.length }; // a proxy dropped the range
  return { bytes, size: Number(response.headers.get("content-range")?.split("/")[1]) };
}

class OpenFile {
  private readonly failure = Promise.withResolvers<never>();
  private readonly task: Promise<pdfjs.PDFDocumentLoadingTask>;

  constructor(public url: string) {
    this.task = this.open();
  }

  private async open(): Promise<pdfjs.PDFDocumentLoadingTask> {
    const { bytes, size } = await fetchRange(this.url, 0, RANGE);
    const range = new pdfjs.PDFDataRangeTransport(size, bytes);
    range.requestDataRange = (begin, end) => {
      fetchRange(this.url, begin, end).then((part) => range.onDataRange(begin, part.bytes), this.failure.reject);
    };
    return pdfjs.getDocument({
      range,
      worker,
      rangeChunkSize: RANGE,
      disableAutoFetch: true,
      disableStream: true,
      isEvalSupported: false,
      useSystemFonts: false, // whose stand-in for Helvetica may have other widths
      verbosity: pdfjs.VerbosityLevel.ERRORS,
      cMapUrl: `${RESOURCES}/cmaps/`,
      standardFontDataUrl: `${RESOURCES}/standard_fonts/`,
      wasmUrl: `${RESOURCES}/wasm/`,
      iccUrl: `${RESOURCES}/iccs/`,
    });
  }

  /** PDF.js would wait for ever for a range that has failed. */
  use<T>(work: (pdf: pdfjs.PDFDocumentProxy) => Promise<T>): Promise<T> {
    return Promise.race([this.task.then((task) => task.promise).then(work), this.failure.promise]);
  }

  close(): void {
    this.task.then((task) => task.destroy()).catch(() => {});
  }
}

const openFiles = new Map<string, OpenFile>(); // the one used last comes last

function opened({ key, url }: PdfFile): OpenFile {
  const file = openFiles.get(key) ?? new OpenFile(url);
  file.url = url;
  openFiles.delete(key);
  openFiles.set(key, file);
  for (const oldest of [...openFiles.keys()].slice(0, -FILES_KEPT)) {
    openFiles.get(oldest)?.close();
    openFiles.delete(oldest);
  }
  return file;
}

/** A page `width` pixels wide, as a canvas and a layer of selectable text to lay over it. */
export async function drawPage(
  file: PdfFile,
  number: number,
  width: number,
  signal: AbortSignal,
): Promise<HTMLElement[]> {
  try {
    return await opened(file).use(async (pdf) => {
      const page = await pdf.getPage(number);
      signal.throwIfAborted();
      const viewport = page.getViewport({ scale: width / page.getViewport({ scale: 1 }).width });
      const layers = await Promise.all([picture(page, viewport, signal), textLayer(page, viewport)]);
      page.cleanup();
      return layers;
    });
  } catch (error) {
    if (!signal.aborted) openFiles.delete(file.key); // so that the next page tries afresh
    throw error;
  }
}

async function picture(page: pdfjs.PDFPageProxy, viewport: pdfjs.PageViewport, signal: AbortSignal) {
  const density = Math.min(devicePixelRatio, Math.sqrt(MAX_PIXELS / (viewport.width * viewport.height)));
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(viewport.width * density);
  canvas.height = Math.round(viewport.height * density);
  const drawing = page.render({ canvas, viewport, transform: [density, 0, 0, density, 0, 0] });
  signal.addEventListener("abort", () => drawing.cancel());
  await drawing.promise;
  return canvas;
}

async function textLayer(page: pdfjs.PDFPageProxy, viewport: pdfjs.PageViewport) {
  const container = document.createElement("div");
  container.className = "text-layer";
  container.style.setProperty("--total-scale-factor", String(viewport.scale * page.userUnit));
  await new pdfjs.TextLayer({ textContentSource: page.streamTextContent(), container, viewport }).render();
  return container;
}
