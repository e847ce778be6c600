// The REST API, written out from its OpenAPI schema.

import { address, get } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { resolved } from "../panels/schema.js";

export async function referencePage(root) {
  const api = await get("/openapi.json");
  const operations = Object.entries(api.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  const sections = Object.entries(Object.groupBy(operations, ({ tags }) => tags[0]));
  render(
    root,
    h(
      ".page",
      h(".spread", h("h1", "REST API"), h("a.button", { href: address("/openapi.json") }, "openapi.json")),
      h("p", prose(api.info.description)),
      sections.map(([heading, members]) => [h("h2", heading), members.map((operation) => entry(operation, api))]),
    ),
  );
}

const prose = (text = "") => text.split("`").map((part, index) => (index % 2 ? h("code", part) : part));

function entry({ method, path, description, parameters = [], requestBody, responses }, api) {
  const fieldsOf = (message) => {
    const schema = resolved(message?.content?.["application/json"]?.schema ?? {}, api);
    const named = Object.entries(schema.properties ?? {});
    return named.map(([name, field]) => ({ name, ...field, schema: field, required: schema.required?.includes(name) }));
  };
  const [status, answer] = Object.entries(responses)[0];
  return h(
    "details.card.entry",
    h(
      "summary",
      h("span.badge", { class: method === "get" ? "good" : "warn" }, method.toUpperCase()),
      h("code", path),
      h("span.dim", prose(description)),
    ),
    table("Parameters", parameters),
    table("Body", fieldsOf(requestBody)),
    table(`Answer (${status})`, fieldsOf(answer)) || h("h3", `Answer (${status}) ${Object.keys(answer.content ?? {})}`),
  );
}

function table(heading, fields) {
  const row = ({ name, schema, required, description }) =>
    h(
      "tr",
      h("td", h("code", name), !required && h("small.dim", " optional")),
      h("td.dim", typeOf(schema)),
      h("td", prose(description)),
    );
  return fields.length > 0 && [h("h3", heading), h("table", fields.map(row))];
}

function typeOf(schema) {
  if (schema.anyOf)
    return schema.anyOf
      .map(typeOf)
      .filter((type) => type !== "null")
      .join(" or ");
  if (schema.enum || "const" in schema)
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(", ");
  return schema.items ? `list of ${typeOf(schema.items)}` : (schema.$ref?.split("/").pop() ?? schema.type ?? "any");
}
