import { budgetFor } from "../context/budget.ts";
import type { Outputs } from "../context/headroom.ts";
import type { Finder } from "../core/finder.ts";
import type { ModelTraits } from "../core/model.ts";
import type { Project } from "../core/project.ts";
import type { Settings } from "../core/settings.ts";
import type { Tool } from "../core/tool.ts";
import type { Shell } from "../shell/shell.ts";
import { wantsWeb } from "../web/wanted.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { addTool } from "./add.ts";
import { deleteTool } from "./delete.ts";
import { editTool } from "./edit.ts";
import { fetchPageTool } from "./fetch-page.ts";
import { gitTool } from "./git.ts";
import { moveTool } from "./move.ts";
import { pastTasksTool } from "./past-tasks.ts";
import { planTool } from "./plan.ts";
import { readTool } from "./read.ts";
import { rememberTool } from "./remember.ts";
import { renameTool } from "./rename.ts";
import { searchTool } from "./search.ts";
import { shellTool } from "./shell.ts";
import { webSearchTool } from "./web-search.ts";
import { writeTool } from "./write.ts";

interface Parts {
  project: Project;
  workspace: Workspace;
  finder: Finder;
  shell: Shell;
  outputs: Outputs;
  notify(text: string): void;
}

/** freeai's own tools. */
export class Toolbox {
  /** Once joined, the web tools stay, so that the prefix is reset only once. */
  private webJoined = false;

  constructor(private readonly parts: Parts) {}

  toolsFor(request: string, traits: ModelTraits, settings: Settings): Tool[] {
    const { project, workspace, finder, shell, outputs, notify } = this.parts;
    const hadWeb = this.webJoined;
    this.webJoined = !settings.offline && (hadWeb || settings.web || wantsWeb(request));
    if (this.webJoined && !hadWeb && request) notify("The web tools have joined.");
    return [
      planTool,
      readTool(workspace, outputs, budgetFor(traits).read),
      searchTool(project, workspace, finder, outputs),
      editTool(workspace),
      addTool(workspace),
      writeTool(workspace),
      deleteTool(project, workspace),
      renameTool(project, workspace),
      moveTool(project, workspace),
      shellTool(shell, workspace),
      gitTool(project, workspace, shell),
      pastTasksTool(project),
      rememberTool(project),
      ...(this.webJoined ? [webSearchTool(settings), fetchPageTool(request)] : []),
    ];
  }
}
