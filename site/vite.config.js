// For `scripts/web`, which names the folder that has the package and gets the site.

import { join } from "node:path";

const built = process.env.ASKANCE_BUILT ?? join(import.meta.dirname, "../target");
const inPackage = (path) => join(built, "js", path);

export default {
  // The site may be published under any path.
  base: "./",
  resolve: {
    alias: [
      { find: /^askance$/, replacement: inPackage("index.js") },
      { find: /^askance\/files$/, replacement: inPackage("files.js") },
      { find: /^askance\//, replacement: inPackage("/") },
    ],
  },
  worker: { format: "es" },
  // The content security policy allows no data: addresses.
  build: { outDir: join(built, "web"), emptyOutDir: true, assetsInlineLimit: 0, modulePreload: false },
};
