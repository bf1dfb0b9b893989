import { sizeOf } from "../commands/format.ts";
import type { Host } from "../commands/host.ts";
import { buildProgram } from "../commands/program.ts";
import type { Settings } from "../core/settings.ts";
import type { Sources } from "./suggestions.ts";

/** The dropdown's lists, each fetched when it is first wanted. `onLoad` is told when one has arrived. */
export function loadSources(host: Host, settings: Settings, onLoad: () => void): Sources {
  function lazily<Item>(load: () => Promise<Item[]>): () => Item[] {
    let items: Item[] | undefined;
    return () => {
      if (items) return items;
      items = [];
      load().then(
        (loaded) => {
          items = loaded;
          onLoad();
        },
        // A missing list only leaves the dropdown shorter. The command itself will say what is wrong.
        () => {},
      );
      return items;
    };
  }
  return {
    program: () => buildProgram(host),
    skills: lazily(async () => (await import("../skills/find.ts")).findSkills(host.project)),
    models: lazily(async () => {
      const [{ chats, modelsOn }, { activeServer }] = await Promise.all([
        import("../models/catalog.ts"),
        import("../models/servers.ts"),
      ]);
      const models = await modelsOn(activeServer(host.server, settings), host.signal);
      return models.filter(chats).map(({ name, bytes }) => ({ name, description: bytes ? sizeOf(bytes) : "" }));
    }),
    paths: lazily(async () => {
      const { Workspace } = await import("../workspace/workspace.ts");
      return new Workspace(host.project).files();
    }),
  };
}
