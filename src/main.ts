import { version } from "../package.json";

const args = process.argv.slice(2);

// Editors and scripts ask for the version often, so it loads nothing else.
if (args.length === 1 && args[0] === "--version") console.log(version);
else {
  // Node reads a module's imports a level at a time, so what is sure to be needed starts loading now.
  if (args.length === 0) void import("./ui/repl.ts");
  if (args[0] === "run") void import("./wiring.ts");
  const { runCommandLine } = await import("./commands/command-line.ts");
  await runCommandLine(args, async () => (await import("./wiring.ts")).createAssistant);
}
