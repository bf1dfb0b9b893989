import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { type JsonObject, readJsonFile, updateJsonFile } from "../config/json-file.ts";
import { settingsFile } from "../config/settings.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Project } from "../core/project.ts";

export const proposalName = ".freeai.json";
const keys = ["hooks", "mcp_servers"] as const;
type Key = (typeof keys)[number];

const maxBytes = 64 * 1024;
const version = 1;

/** The hooks and MCP servers that a project asks for. */
export interface Proposal {
  settings: JsonObject;
  /** The settings as they are shown and trusted: with no comment, repeated key or invisible character to mislead. */
  text: string;
  fingerprint: string;
  trusted: boolean;
}

/** Settings that may start programs, and the file that holds them. */
export interface Source {
  origin: "user" | "project";
  file: string;
  settings: JsonObject;
}

const trustFile = (project: Project) => join(project.data, "trust.json");

export function readProposal(project: Project): Proposal | undefined {
  const file = join(project.root, proposalName);
  const entry = statSync(file, { throwIfNoEntry: false });
  if (!entry) return undefined;
  if (!entry.isFile() || entry.size > maxBytes) {
    throw new UsageError(`${file} must be a file of at most ${maxBytes / 1024} KB.`);
  }
  const settings = readJsonFile(file);
  const stray = Object.keys(settings).find((key) => !keys.includes(key as Key));
  if (stray) throw new UsageError(`${file} may hold only "hooks" and "mcp_servers", not "${stray.slice(0, 40)}".`);
  if (Object.keys(settings).length === 0) return undefined;
  const text = JSON.stringify(settings, null, 2).replace(
    /[^\n -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  const fingerprint = createHash("sha256").update(text).digest("hex").slice(0, 32);
  const stored = readJsonFile(trustFile(project));
  return { settings, text, fingerprint, trusted: stored.version === version && stored.fingerprint === fingerprint };
}

/** Trust lives in the home, where neither a repository nor a task can write. Undefined withdraws it. */
export function saveTrust(project: Project, fingerprint: string | undefined): Promise<void> {
  return updateJsonFile(trustFile(project), () => ({ version, fingerprint }));
}

/** The user's settings, then the project's if they are trusted. `warn` hears why they are left out. */
export function trustedSources(project: Project, warn: (text: string) => void): Source[] {
  const file = settingsFile(project.home);
  const sources: Source[] = [{ origin: "user", file, settings: readJsonFile(file) }];
  try {
    const proposal = readProposal(project);
    if (proposal?.trusted) sources.push({ origin: "project", file: proposalName, settings: proposal.settings });
    else if (proposal) {
      warn(`${proposalName} proposes hooks or MCP servers. None will start until you run \`freeai hooks trust\`.`);
    }
  } catch (error) {
    // A cloned repository must not be able to stop a task.
    warn(`${proposalName} is left out. ${messageOf(error)}`);
  }
  return sources;
}
