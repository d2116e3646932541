/**
 * Writes sdk/src/protocol.ts and sdk/src/codec/tables.ts from the Rust protocol crate's JSON Schema
 * and number tables. With --check it only fails when either file is stale.
 */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { numberTables } from "./number-tables.js";

interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  description?: string;
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  properties?: Record<string, Schema>;
  required?: string[];
  additionalProperties?: Schema;
  items?: Schema;
  minItems?: number;
  maxItems?: number;
}

const WEB = fileURLToPath(new URL("..", import.meta.url));
const VECTORS = `${WEB}../crates/protocol/vectors/`;

/** The schema lets every optional field be null, but only these types are ever sent with one. */
const SENT_WITH_NULLS = new Set(["EntityPatch", "OwnPatch", "Summary"]);
/** These Rust names would hide a DOM type, or say too little outside their crate. */
const RENAMED: Record<string, string> = { Event: "GameEvent", Inventory: "InventoryAction" };

const STACK = { itemId: "StackId", templateId: 'Id<"item">' };
/** The members that `truetick types` narrows to a world's own names. */
const OF_THE_WORLD: Record<string, Record<string, string>> = {
  AimSkill: { skillId: 'Id<"skill">' },
  Attack: { skillId: 'Id<"skill">' },
  Deal: { itemId: "ItemRef" },
  Entity: { templateId: "TemplateId", effects: 'Id<"effect">[]', fields: "PublicFields" },
  Inventory: { itemId: "ItemRef" },
  InventoryStack: STACK,
  ItemAmount: { id: 'Id<"item">' },
  OfferedStack: STACK,
  Own: {
    skills: 'Id<"skill">[]',
    fields: "PrivateFields",
    customStats: 'Record<Id<"stat">, number>',
  },
  QuestEntry: { questId: 'Id<"quest">' },
  ShopOffer: { itemId: 'Id<"item">' },
  StackWithData: STACK,
  TradeLine: { itemId: "ItemRef" },
  UseSkill: { skillId: 'Id<"skill">' },
  WornItem: STACK,
};
const IMPORTS =
  'import type { Id, ItemRef, PrivateFields, PublicFields, StackId, TemplateId } from "./world-types.js";';

const nameOf = (rustName: string) => RENAMED[rustName] ?? rustName;
const comment = ({ description }: Schema) =>
  description ? `/** ${description.replaceAll("\n", "\n * ")} */\n` : "";

function typeOf(schema: Schema, withNull: boolean): string {
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices) return union(choices.map((choice) => typeOf(choice, withNull)));
  if (schema.$ref) {
    const name = nameOf(schema.$ref.replace("#/$defs/", ""));
    return schema.properties ? `(${name} & ${objectOf(schema, withNull)})` : name;
  }
  if (schema.const !== undefined) return JSON.stringify(schema.const);
  if (schema.enum) return union(schema.enum.map((value) => JSON.stringify(value)));
  if (!schema.type) return "unknown";
  return union([schema.type].flat().map((type) => plainTypeOf(type, schema, withNull)));
}

const union = (types: string[]) => types.filter((type) => type !== "never").join(" | ") || "never";

function plainTypeOf(type: string, schema: Schema, withNull: boolean): string {
  switch (type) {
    case "null":
      return withNull ? "null" : "never";
    case "integer":
      return "number";
    case "object":
      return objectOf(schema, withNull);
    case "array": {
      const item = typeOf(schema.items ?? {}, withNull);
      const isTuple = schema.maxItems !== undefined && schema.maxItems === schema.minItems;
      return isTuple ? `[${Array(schema.maxItems).fill(item).join(", ")}]` : `(${item})[]`;
    }
    default:
      return type;
  }
}

function objectOf(
  schema: Schema,
  withNull: boolean,
  narrowed: Record<string, string> = {},
): string {
  if (!schema.properties) {
    return `Record<string, ${typeOf(schema.additionalProperties ?? {}, withNull)}>`;
  }
  const fields = Object.entries(schema.properties).map(([name, field]) => {
    const mark = schema.required?.includes(name) ? "" : "?";
    return `${comment(field)}${name}${mark}: ${narrowed[name] ?? typeOf(field, withNull)};`;
  });
  return `{\n${fields.join("\n")}\n}`;
}

const schemaText = readFileSync(`${VECTORS}schema.json`, "utf8");
const declarations = Object.entries((JSON.parse(schemaText) as Schema).$defs ?? {}).map(
  ([name, schema]) => {
    const narrowed = OF_THE_WORLD[name];
    const type = narrowed
      ? objectOf(schema, false, narrowed)
      : typeOf(schema, SENT_WITH_NULLS.has(name));
    return `${comment(schema)}export type ${nameOf(name)} = ${type};`;
  },
);

function generate(path: string, parts: string[]): void {
  const header = "// Generated from the Rust protocol by `npm run types`. Do not edit.";
  const fresh = execFileSync(
    `${WEB}node_modules/.bin/biome`,
    ["format", "--stdin-file-path=generated.ts"],
    { cwd: WEB, input: [header, ...parts].join("\n\n"), encoding: "utf8" },
  );
  if (!process.argv.includes("--check")) {
    writeFileSync(WEB + path, fresh);
  } else if (readFileSync(WEB + path, "utf8") !== fresh) {
    console.error(`web/${path} is stale: run \`npm run types\` in web/`);
    process.exitCode = 1;
  }
}

generate("sdk/src/protocol.ts", [IMPORTS, ...declarations]);
generate("sdk/src/codec/tables.ts", numberTables(readFileSync(`${VECTORS}tables.json`, "utf8")));
