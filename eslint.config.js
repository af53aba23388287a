import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  {
    files: ["crates/browser/src/**/*.js"],
    languageOptions: {
      sourceType: "script",
      // The last three are declared in globals.d.ts.
      globals: { ...globals.browser, found: "writable", tour: "writable", tellAskance: "readonly" },
    },
  },
];
