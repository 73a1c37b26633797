// Screens describe what should stand on the page, and `render` changes only what differs, so that
// focus, half-typed text and running animations survive. Strings only ever become text nodes.

const SVG = "http://www.w3.org/2000/svg";
const LIVE_PROPERTIES = new Set(["value", "checked", "selected"]);

/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/**
 * `h("button.big", {onclick, class: {lit: true}, vars: {x: 3}, key: "a"}, "Go")`.
 * `vars` are CSS custom properties. An element is kept for as long as its name and `key` match.
 * @param {string} selector @param {Record<string, any>} props @param {Child[]} children @returns {Tag}
 */
export function h(selector, props = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  const flagged = Object.keys(props.class ?? {}).filter((flag) => props.class[flag]);
  const className = [...classes, ...flagged].join(" ") || undefined;
  return { name, props: { ...props, class: className }, children: flatten(children) };
}

/** An absent child leaves an empty text, so that its siblings keep their places. @param {Child} child @returns {(Tag | string)[]} */
export function flatten(child) {
  if (Array.isArray(child)) return child.flatMap(flatten);
  if (child === null || child === undefined || child === false) return [""];
  return [typeof child === "number" ? String(child) : child];
}

/** @param {Element} parent @param {Child} content */
export function render(parent, content) {
  const wanted = flatten(content);
  const old = [...parent.childNodes];
  const keyed = new Map(old.map((node) => [drawn.get(node)?.props.key, node]));
  const nodes = wanted.map((child, index) => {
    const key = typeof child === "string" ? undefined : child.props.key;
    return update(key === undefined ? old[index] : keyed.get(key), child, parent);
  });
  const kept = new Set(nodes);
  for (const node of old) if (!kept.has(node)) node.remove();
  // Moving a node would take the focus from it, so the others move round the one that has it.
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next || node.contains(document.activeElement)) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/** @param {ChildNode | undefined} node @param {Tag | string} child @param {Element} parent @returns {ChildNode} */
function update(node, child, parent) {
  if (typeof child === "string") {
    if (!(node instanceof Text)) return new Text(child);
    if (node.data !== child) node.data = child;
    return node;
  }
  const before = node && drawn.get(node);
  const fits = before?.name === child.name && before.props.key === child.props.key;
  const element = /** @type {HTMLElement} */ (fits ? node : create(child.name, parent));
  const previous = fits ? before.props : {};
  for (const name of Object.keys({ ...previous, ...child.props })) {
    if (previous[name] !== child.props[name]) set(element, name, child.props[name]);
  }
  drawn.set(element, child);
  render(element, child.children);
  return element;
}

/** @param {string} name @param {Element} parent */
function create(name, parent) {
  const isDrawing = name === "svg" || parent.namespaceURI === SVG;
  return isDrawing ? document.createElementNS(SVG, name) : document.createElement(name);
}

/** @param {HTMLElement} element @param {string} name @param {any} value */
function set(element, name, value) {
  if (name === "key") return;
  if (name === "vars") {
    // The policy forbids style attributes, but not the style object.
    for (const old of [...element.style]) element.style.removeProperty(old);
    for (const key in value) element.style.setProperty(`--${key}`, value[key]);
  } else if (name.startsWith("on") || LIVE_PROPERTIES.has(name)) {
    Reflect.set(element, name, value ?? null);
  } else if (value === undefined || value === null || value === false) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true ? "" : value);
  }
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The value of the field that an event came from. @param {Event} event */
export const valueOf = (event) => /** @type {HTMLInputElement} */ (event.target).value;

/** @template T @param {number} count @param {(index: number) => T} make */
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A section that is named by its heading. @param {string} classes @param {string} title @param {Child[]} content */
export const section = (classes, title, ...content) =>
  h(`section.${classes}`, { key: title, "aria-label": title }, h("h2", {}, title), content);

/** Part of a board that a screen reader takes in as one described picture. @param {string} label @param {string} [at] */
export const pictured = (label, at) => ({ role: "img", "aria-label": label, "data-at": at });
