import { setTimeout as sleep } from "node:timers/promises";
import type { Emit } from "../core/event.ts";
import type { ModelTraits } from "../core/model.ts";
import type { Project } from "../core/project.ts";
import type { Settings } from "../core/settings.ts";
import type { Tool } from "../core/tool.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { type ListedTool, readCatalogue, saveCatalogue } from "./catalogue.ts";
import { affordable, fitting, mentions } from "./choose.ts";
import type { Server } from "./config.ts";
import { Link } from "./link.ts";
import { type LinkedOffer, mcpTool } from "./tool.ts";

/** How long a task waits for the tools of a server that it does not name. */
const patienceMs = 3000;
/** How long a server that has never listed its tools is left alone. */
const restMs = 10 * 60_000;
/** The longest name of a tool that model servers take. */
const longestName = 64;

export interface Need {
  request: string;
  traits: ModelTraits;
  settings: Settings;
  signal: AbortSignal;
}

/** The MCP servers of one run of freeai, and the few of their tools that the model is offered. */
export class Servers {
  private links: Link[] = [];
  private joined: string[] = [];

  constructor(
    private readonly project: Project,
    private readonly workspace: Workspace,
    private readonly emit: Emit,
  ) {}

  async toolsFor(servers: Server[], need: Need): Promise<Tool[]> {
    const { request, traits, settings } = need;
    const isCutOff = ({ remote }: Server) => remote && settings.offline;
    for (const { name } of servers.filter((server) => isCutOff(server) && mentions(request, server.name))) {
      this.tell("warning", `The MCP server ${name} is not on this machine, and freeai is offline.`);
    }
    await this.linkTo(servers.filter((server) => !server.entry.disabled && !isCutOff(server)));
    const offers = (await this.offers(need)).filter(({ tool }) => tool.readOnly || !settings.read_only);

    // Tools stay for a follow-up, and for the cache. A small guided model would only be led astray by them.
    const keeps = !traits.small || traits.calling === "native";
    const kept = keeps ? this.joined.flatMap((name) => offers.find((offer) => offer.name === name) ?? []) : [];
    const fit = fitting(request, offers);
    const wanted = affordable(fit, traits);
    const fresh = wanted.filter((offer) => !kept.includes(offer));
    const chosen = affordable(fresh.length > 0 ? [...new Set([...wanted, ...kept])] : kept, traits);
    if (fresh.length > 0) this.tell("info", `MCP tools have joined: ${fresh.map(({ name }) => name).join(", ")}.`);
    if (fit[0] && wanted[0] !== fit[0]) this.tell("warning", `${fit[0].name} is too large for this model's window.`);
    this.joined = chosen.map(({ name }) => name);
    return chosen.map((offer) => mcpTool(offer, this.workspace));
  }

  close(): Promise<void> {
    return this.linkTo([]);
  }

  /** Ends the servers that have been removed, disabled or changed. */
  private async linkTo(servers: Server[]): Promise<void> {
    const old = this.links;
    this.links = servers.map(
      (server) =>
        old.find((link) => JSON.stringify(link.server) === JSON.stringify(server)) ?? new Link(server, this.project),
    );
    for (const link of this.links) link.forgive();
    await Promise.all(old.filter((link) => !this.links.includes(link)).map((link) => link.close()));
  }

  private async offers(need: Need): Promise<LinkedOffer[]> {
    const lists = await Promise.all(this.links.map(async (link) => ({ link, tools: await this.listed(link, need) })));
    const taken = new Set<string>();
    return lists.flatMap(({ link, tools }) =>
      tools.map((tool) => {
        const server = link.server.name;
        const plain = `${server}__${tool.name}`.replace(/\W/g, "_").slice(0, longestName - 6);
        const name = taken.has(plain.toLowerCase()) ? `${plain}_${taken.size}` : plain;
        taken.add(name.toLowerCase());
        return { link, server, tool, name };
      }),
    );
  }

  private async listed(link: Link, { request, signal }: Need): Promise<ListedTool[]> {
    const { home } = this.project;
    const { server } = link;
    const known = readCatalogue(home, server);
    if (known?.tools) return known.tools;
    const isNamed = mentions(request, server.name);
    if (known && !isNamed && Date.now() - known.time < restMs) return [];
    await saveCatalogue(home, server);
    try {
      const reaching = link.reach(signal);
      const connection = await (isNamed ? reaching : Promise.race([reaching, sleep(patienceMs, null, { ref: false })]));
      if (connection) return connection.tools;
      this.tell("warning", `The MCP server ${server.name} is slow to start. This task goes on without it.`);
    } catch (error) {
      signal.throwIfAborted();
      this.tell("warning", `${link.failure(error)} This task goes on without it.`);
    }
    return [];
  }

  private tell(level: "info" | "warning", text: string): void {
    this.emit({ type: "notice", level, text });
  }
}
