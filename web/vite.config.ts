import { cpSync } from "node:fs";
import { defineConfig, type Plugin } from "vite";
import manifest from "./package.json" with { type: "json" };

const BUNDLE = "../ibid/serve/bundle";

/** What PDF.js fetches while it reads a file. Each folder has its own licences. */
function pdfResources(): Plugin {
  return {
    name: "pdf-resources",
    closeBundle() {
      const target = `${BUNDLE}/assets/pdfjs-${manifest.dependencies["pdfjs-dist"]}`;
      for (const folder of ["cmaps", "standard_fonts", "wasm", "iccs"]) {
        cpSync(`node_modules/pdfjs-dist/${folder}`, `${target}/${folder}`, {
          recursive: true,
          filter: (path) => !path.includes("quickjs"), // it runs a PDF's own scripts, which ibid never does
        });
      }
    },
  };
}

export default defineConfig({
  base: "./", // so that it works below a proxy's prefix
  plugins: [pdfResources()],
  build: {
    outDir: BUNDLE,
    emptyOutDir: true,
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    license: { fileName: "assets/licences.txt" },
  },
});
