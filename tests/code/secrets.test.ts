import fc from "fast-check";
import { expect, test } from "vitest";
import { isSecretPath, maskSecrets, secretMask } from "../../src/code/secrets.ts";

const filler = (length) => "Ab3x".repeat(length).slice(0, length);

test("knows secret files from their look-alikes", () => {
  const secret = [
    ".env",
    "api/.ENV.local",
    "prod.env",
    "tls/a.pem",
    "id_ed25519",
    "/home/a/.aws/config",
    "C:\\a\\.npmrc",
  ];
  const plain = [
    ".env.example",
    "id_rsa.pub",
    "src/env.ts",
    "keys.ts",
    "environment.md",
    ".env/lib/site.py",
    "id_rsa_test.go",
  ];
  expect(secret.filter((path) => !isSecretPath(path))).toEqual([]);
  expect(plain.filter(isSecretPath)).toEqual([]);
});

test.each([
  ["id: ", `AKIA${"A1".repeat(8)}`, ","],
  ['token="', `ghp_${filler(36)}`, '"'],
  ["", `sk-proj-${filler(48)}`, ""],
  ["", `sk_live_${filler(24)}`, ""],
  ["?key=", `AIza${filler(35)}`, "&q"],
  ["", `xoxb-${filler(30)}`, ""],
  ["", `eyJ${filler(20)}.eyJ${filler(20)}.${filler(30)}`, ""],
  ["Authorization: Bearer ", filler(32), ""],
  ["postgres://app:", "hunter22", "@db/app"],
  ["DB_PASSWORD=", "hunter22", "\r\nHOME=/a"],
  ['export API_KEY="', filler(12), '"'],
])("masks the secret in %s%s", (left, secret, right) => {
  expect(maskSecrets(left + secret + right)).toBe(left + secretMask + right);
});

test("masks a private key, whole, cut short or inside JSON, and keeps the line count", () => {
  const [begin, end] = ["BEGIN", "END"].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  const body = `${filler(64)}\n${filler(64)}\nAb3=`;
  expect(maskSecrets(`${begin}\n${body}\n${end}\nnext`)).toBe(`${begin}\n${`${secretMask}\n`.repeat(3)}${end}\nnext`);
  expect(maskSecrets(`${begin}\n${filler(64)}`)).not.toContain("Ab3");
  expect(maskSecrets(JSON.stringify({ key: `${begin}\n${body}\n${end}` }))).not.toContain("Ab3");
});

test.each([
  "const password = readPassword();",
  'API_KEY = os.environ["API_KEY"]',
  "TOKEN=$(fetch-token)",
  "MAX_TOKENS=100000",
  "task-runner-for-a-very-long-hyphenated-name",
  "http://localhost:8080/@me",
  'if (line === "-----BEGIN PRIVATE KEY-----") return;',
  "commit 3f786850e387550fdab836ed7e6dc881de23001b",
])("leaves %s as it is", (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("masking twice is masking once, and lines stay", () => {
  const piece = fc.constantFrom(`ghp_${filler(36)}`, "DB_PASSWORD=", "Bearer ", filler(24), "\n", " ", "://a:", "@");
  const property = fc.property(fc.string({ unit: piece }), (text) => {
    const masked = maskSecrets(text);
    expect(maskSecrets(masked)).toBe(masked);
    expect(masked.split("\n")).toHaveLength(text.split("\n").length);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});
