import { defineConfig } from "vite";

export default defineConfig({
  build: { outDir: "../src/findsight/server/page", emptyOutDir: true, license: true },
});
