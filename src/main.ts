import { version } from "../package.json";

const args = process.argv.slice(2);

// Editors and scripts ask for the version often, so it loads nothing else.
if (args.length === 1 && args[0] === "--version") console.log(version);
else {
  const { runCommandLine } = await import("./commands/command-line.ts");
  await runCommandLine(args, async () => (await import("./wiring.ts")).createAssistant);
}
