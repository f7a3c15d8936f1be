import { createRequire } from "node:module";

const { configs } = createRequire(`${process.env.PAGE_TOOLS}/`)("@eslint/js");

export default [
  configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  // tsc knows the browser's globals, and checks these names.
  { files: ["report/**"], rules: { "no-undef": "off" } },
  { files: ["tests/**"], languageOptions: { globals: { process: "readonly" } } },
];
