// Run in a process of its own, because LanceDB's native code can die of an illegal instruction, which no `catch` sees.
// Plain JavaScript, so that it runs from the sources as it does from the bundle.
try {
  const { connect, Index } = (await import("@lancedb/lancedb")).default;
  const table = await (await connect("memory://")).createTable("probe", [{ words: "probe", vector: [0.6, 0.8] }]);
  await table.createIndex("words", { config: Index.fts() });
  await table.query().fullTextSearch("probe").toArray();
  await table.vectorSearch([0.8, 0.6]).toArray();
} catch (error) {
  console.log(error.message.split(/\.\s|\n/)[0]);
  process.exitCode = 1;
}
