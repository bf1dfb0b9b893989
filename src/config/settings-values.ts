import { UsageError } from "../core/errors.ts";
import { levels, type Settings } from "../core/settings.ts";

interface Values<Value> {
  /** Completes "must be ...". */
  valid: string;
  read(text: string): Value | undefined;
}

function oneOf<Choice extends string>(choices: readonly Choice[]): Values<Choice> {
  return {
    valid: `${choices.slice(0, -1).join(", ")} or ${choices.at(-1)}`,
    read: (text) => choices.find((choice) => choice === text.toLowerCase()),
  };
}

const modelName: Values<string> = {
  valid: "a model's name, such as qwen2.5-coder:7b",
  read: (text) => (/^(\.?\/)?\w[\w.:/\\@+-]{0,600}$/.test(text) ? text : undefined),
};

const onOrOff: Values<boolean> = {
  valid: "on or off",
  read: (text) => (/^(on|true|yes|1)$/i.test(text) ? true : /^(off|false|no|0)$/i.test(text) ? false : undefined),
};

const temperature: Values<number> = {
  valid: "a number from 0 to 2",
  read: (text) => (/^(\d+|\d*\.\d+)(e-\d+)?$/.test(text) && Number(text) <= 2 ? Number(text) : undefined),
};

const context: Values<number> = {
  valid: "from 2048 to 1048576 tokens, such as 8192 or 8k",
  read(text) {
    const [, digits, thousands] = /^(\d+) ?(k)?$/i.exec(text) ?? [];
    const tokens = Number(digits) * (thousands ? 1024 : 1);
    return tokens >= 2048 && tokens <= 1024 * 1024 ? tokens : undefined;
  },
};

const address: Values<string> = {
  valid: "an http or https address",
  read: (text) => (/^https?:\/\/\S+$/i.test(text) && URL.canParse(text) ? text : undefined),
};

const serverName: Values<string> = {
  valid: "up to 40 letters, digits, dots, dashes or underscores",
  read: (text) => (/^[a-z\d][\w.-]{0,39}$/i.test(text) ? text.toLowerCase() : undefined),
};

/** The settings that are saved as one plain value. */
export type SettingKey = Exclude<keyof Settings, "read_only" | "servers" | "fallback_servers" | "server_models">;

const valuesOf: { [Key in SettingKey]: Values<NonNullable<Settings[Key]>> } = {
  active_model: modelName,
  assistance_level: oneOf(levels),
  embedding_model: modelName,
  tool_calling: oneOf(["auto", "native", "guided"]),
  temperature,
  context,
  approve_each_diff: onOrOff,
  sandbox: onOrOff,
  offline: onOrOff,
  web: onOrOff,
  searxng_url: address,
  active_server: serverName,
  embedding_server: serverName,
};

export const settingKeys = Object.keys(valuesOf) as SettingKey[];

/** A setting as a user writes it. `label` is how they know it: its key, or its flag. */
export function parseSetting<Key extends SettingKey>(
  key: Key,
  text: string,
  label: string = key.replaceAll("_", " "),
): NonNullable<Settings[Key]> {
  const { read, valid } = valuesOf[key];
  const value = read(text.trim());
  if (value === undefined) throw new UsageError(`${label} must be ${valid}, not ${JSON.stringify(text.slice(0, 80))}.`);
  return value;
}
