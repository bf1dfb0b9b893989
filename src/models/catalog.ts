import { ollamaName, type Server } from "../core/settings.ts";
import { abilitiesOf, type InstalledModel, listModels } from "./installed.ts";

export type ListedModel = InstalledModel & { abilities: string[] };

/** The models of any kind of server, with what each can do. */
export async function modelsOn(server: Server, signal: AbortSignal): Promise<ListedModel[]> {
  if (server.name !== ollamaName) return (await (await import("./openai/survey.ts")).survey(server, signal)).models;
  return Promise.all(
    (await listModels(server.url, signal)).map(async (model) => ({
      ...model,
      // Ollama would forward a question about a cloud model. One whose files are damaged must not hide the others.
      abilities: model.remote ? [] : await abilitiesOf(server.url, model.name, signal).catch(() => ["unreadable"]),
    })),
  );
}

export const chats = ({ abilities }: ListedModel) => abilities.includes("completion");
