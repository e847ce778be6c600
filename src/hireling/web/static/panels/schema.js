// Form fields from a JSON schema, and arguments from what was entered in them.

import { h } from "../lib/dom.js";
import { plain } from "../lib/format.js";
import { field, select } from "../lib/parts.js";

/** A property's schema, past any reference and any "or null". */
export function resolved(property, root) {
  const options = property.anyOf?.filter((option) => option.type !== "null");
  const inner = options?.length === 1 ? options[0] : property;
  const target = inner.$ref
    ?.split("/")
    .slice(1)
    .reduce((part, step) => part?.[step], root);
  const whole = { ...property, ...inner, ...target };
  const types = [whole.type].flat().filter((type) => type !== "null");
  return { ...whole, type: types.length === 1 ? types[0] : undefined };
}

function propertiesOf(schema) {
  return Object.entries(schema.properties ?? {}).map(([name, property]) => [name, resolved(property, schema)]);
}

const choicesOf = (property) => property.enum ?? (property.type === "boolean" ? [true, false] : null);

/** `suggestions` is the id of a datalist for the text fields. */
export function fieldsFor(schema, suggestions) {
  return propertiesOf(schema).map(([name, property]) => {
    const required = schema.required?.includes(name);
    const props = { name, required, placeholder: property.default == null ? null : plain(property.default) };
    return field(required ? name : `${name} (optional)`, control(property, props, suggestions), property.description);
  });
}

function control(property, props, suggestions) {
  const choices = choicesOf(property)?.map((choice) => [JSON.stringify(choice), plain(choice)]);
  if (choices) return select(props, props.required ? choices : [["", props.placeholder ?? ""], ...choices]);
  if (property.type === "string") return h("input", { ...props, list: suggestions, autocomplete: "off" });
  if (property.type !== "integer" && property.type !== "number")
    return h("textarea", { ...props, placeholder: "JSON" });
  const step = property.type === "integer" ? 1 : "any";
  return h("input", { ...props, type: "number", step, min: property.minimum, max: property.maximum });
}

/** What is left empty is left out. */
export function argumentsFrom(schema, values) {
  const given = propertiesOf(schema).filter(([name]) => values[name] !== "");
  return Object.fromEntries(given.map(([name, property]) => [name, parsed(name, property, values[name])]));
}

function parsed(name, property, text) {
  if (!choicesOf(property) && property.type === "string") return text;
  if (property.type === "integer" || property.type === "number") return Number(text);
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${name} must be JSON, such as [1, 2], {"a": 1} or "text".`);
  }
}
