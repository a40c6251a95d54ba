// What the service's OpenAPI document says of its fields, so that a new rule or file option needs no script.
// A shape is { path, label, about, usual, type, choices, least, above, most, step }, where `usual` holds if it is left out.
// A field that is neither one number, word or flag nor an object of those has the type "json", and is typed as such.

const SCALARS = ["number", "integer", "boolean", "string"];

/** A field's schema, with its reference followed and without the null that every field allows. */
function resolved(spec, { anyOf, $ref, ...own }) {
  const others = anyOf?.filter((each) => each.type !== "null") ?? [];
  const inner = $ref ? spec.components.schemas[$ref.split("/").at(-1)] : others.length === 1 && others[0];
  if (inner) return { ...resolved(spec, inner), ...own };
  const types = [own.type].flat().filter((type) => type !== "null");
  return { ...own, type: types.length === 1 ? types[0] : undefined };
}

/** The spec gives defaults in words: as values, generated clients would send them and so override a preset. */
function usualIn(description) {
  const found = /(\S+) \(the default\)/.exec(description) ?? /Default:? (.+?)(?:[:;]|\.(?!\d)|$)/.exec(description);
  return found?.[1] ?? "";
}

function shapeOf(path, schema) {
  const words = path.replace(/^rules\//, "").replaceAll(/[_/]/g, " ");
  const { description: about = "", type, enum: choices, minimum: least, maximum: most, multipleOf: step } = schema;
  const label = words[0].toUpperCase() + words.slice(1);
  return { path, label, about, usual: usualIn(about), type, choices, least, above: schema.exclusiveMinimum, most, step };
}

function shapesIn(spec, schema, prefix) {
  return Object.entries(schema.properties).flatMap(([name, field]) => {
    const part = resolved(spec, field);
    if (part.properties) return shapesIn(spec, part, `${prefix}${name}/`);
    return shapeOf(prefix + name, SCALARS.includes(part.type) ? part : { description: part.description, type: "json" });
  });
}

const bodyOf = (spec, route) => resolved(spec, spec.paths[route].post.requestBody.content["application/json"].schema);

/** The shape of each field of a route's body, however deep it lies. */
export const bodyShapes = (spec, route) => shapesIn(spec, bodyOf(spec, route), "");

export const bodyFields = (spec, route) => Object.keys(bodyOf(spec, route).properties);

export const optionShapes = (spec, route) =>
  spec.paths[route].post.parameters.map(({ name, description, schema }) => {
    const option = resolved(spec, schema);
    return shapeOf(name, { ...option, description, type: SCALARS.includes(option.type) ? option.type : "string" });
  });
