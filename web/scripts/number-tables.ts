/** The binary codec's numbers as TypeScript, from the Rust protocol's `tables.json`. */

interface Value {
  name: string;
  form: string;
}

interface Tables {
  words: string[];
  prefixes: string[];
  groups: Record<string, Record<string, number>>;
  entityFields: (Value & { number: number })[];
  events: { record: number; eventType: string; values: Value[] }[];
}

const IMPORTS = 'import type { EntityPatch, GameEvent } from "../protocol.js";';

const constant = (name: string, value: unknown) =>
  `export const ${name} = ${JSON.stringify(value)};`;

export function numberTables(json: string): string[] {
  const { words, prefixes, groups, entityFields, events }: Tables = JSON.parse(json);
  const fields = (isJson: boolean) =>
    Object.fromEntries(
      entityFields
        .filter((it) => (it.form === "json") === isJson)
        .map((it) => [it.number, it.name]),
    );
  const forms = new Set(events.flatMap((it) => it.values.map(({ form }) => `"${form}"`)));
  const records = events.map(({ record, eventType, values }) => [
    record,
    [eventType, Object.fromEntries(values.map((it) => [it.name, it.form]))],
  ]);
  return [
    IMPORTS,
    constant("WORDS", words),
    constant("PREFIXES", prefixes),
    ...Object.entries(groups).map(([name, numbers]) => constant(name.toUpperCase(), numbers)),
    constant("PLAIN_FIELDS: Record<number, keyof EntityPatch>", fields(false)),
    constant("JSON_FIELDS: Record<number, keyof EntityPatch>", fields(true)),
    `export type ValueForm = ${[...forms].join(" | ")};`,
    `/** Each record's event, and its values in order. */\n${constant(
      'EVENTS: Record<number, [GameEvent["eventType"], Record<string, ValueForm>]>',
      Object.fromEntries(records),
    )}`,
  ];
}
