// LanceDB is CommonJS, and `import()` of it has a different shape in a bundle. This module has the same in both.
export { connect, Index, makeArrowTable } from "@lancedb/lancedb";
