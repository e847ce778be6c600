// Describes elements, and brings the page in line with a description. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);
const shown = new WeakMap();

class Sketch {
  constructor(tag, props, children) {
    Object.assign(this, { tag, props, children });
  }
}

/** h("p.note", {title: "..."}, "text", child, [more]). The props may be left out; null and false show nothing. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const props = rest[0]?.constructor === Object ? { ...rest.shift() } : {};
  props.class = [...classes, props.class].filter(Boolean).join(" ") || null;
  return new Sketch(tag || "div", props, rest.flat(Infinity));
}

/**
 * Makes these the children of `parent`. Elements are kept where they can be, and so are focus and typed text.
 * One with another `key` is made anew; one with `foreign` keeps the children that someone else gave it.
 */
export function render(parent, ...children) {
  const sketches = children.flat(Infinity);
  sketches.forEach((sketch, index) => place(parent, parent.childNodes[index], sketch));
  while (parent.childNodes.length > sketches.length) parent.lastChild.remove();
}

function place(parent, old, sketch) {
  const put = (node) => (old ? old.replaceWith(node) : parent.append(node));
  if (!(sketch instanceof Sketch)) {
    const text = sketch == null || sketch === false ? "" : String(sketch);
    if (old?.nodeType !== Node.TEXT_NODE) put(text);
    else if (old.data !== text) old.data = text;
    return;
  }
  const { tag, props, children } = sketch;
  const fits = old?.localName === tag && shown.get(old)?.key === props.key;
  const inSvg = tag === "svg" || parent.namespaceURI === SVG;
  const node = fits ? old : inSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
  if (!props.foreign) render(node, children);
  dress(node, props);
  if (!fits) put(node);
}

function dress(node, props) {
  const before = shown.get(node) ?? {};
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (value === before[name] || name === "key" || name === "foreign") continue;
    if (name.startsWith("on")) node[name] = value ?? null;
    else if (PROPERTIES.has(name) && node.localName !== "option") node[name] = value ?? "";
    else if (value == null || value === false) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : value);
  }
  shown.set(node, props);
}

/** A form's handler, which is given the form's fields by name. */
export function submitted(handle) {
  return (event) => {
    event.preventDefault();
    handle(Object.fromEntries(new FormData(event.target)), event.target);
  };
}
