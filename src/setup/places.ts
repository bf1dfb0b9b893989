import { join } from "node:path";

/** The conda environment of an Ollama that freeai installed. */
export const ownOllama = (home: string) => join(home, "data", "ollama");
export const logFolder = (home: string) => join(home, "data", "logs");
export const downloadFolder = (home: string) => join(home, "data", "downloads");
